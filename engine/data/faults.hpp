#pragma once

#include "engine/base/error.hpp"
#include "engine/data/column_builder.hpp"

#include <string>
#include <vector>

namespace lather {

/// Why one row of a batch failed. The engine adds the file, the step and the row's number.
struct Fault {
    std::size_t row = 0;
    std::string field;
    std::string message;    ///< the cause, quoting the value
    std::string code;       ///< Kettle's, for the error hop; empty for the step type's own
    std::int64_t count = 1; ///< of errors, where one fault sums up several
};

/// In any order. Work on a batch goes on past a bad row, leaving a null there, so one pass finds them all.
using Faults = std::vector<Fault>;

/// The row-by-row shape: `append(builder, row)` appends one value, or throws ValueError to fail that row.
template <class Append>
Column compute_column(const std::string& field, Type type, std::size_t rows, Faults& faults, Append&& append) {
    ColumnBuilder builder(type, rows);
    for (std::size_t row = 0; row < rows; ++row) {
        try {
            append(builder, row);
        } catch (const ValueError& error) {
            builder.truncate(row);
            builder.append_null();
            faults.push_back({row, field, error.what()});
        }
    }
    return builder.finish();
}

} // namespace lather
