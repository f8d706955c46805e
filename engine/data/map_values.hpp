#pragma once

#include "engine/data/faults.hpp"

namespace lather {

/// A 1 for each row where any of the columns is null. Empty if there is no such row.
std::vector<Flag> nulls_of_any(std::initializer_list<const Column*> columns);

/// `compute(values...)` for each row; `Stored` are the storage types of the columns. A null among the values gives
/// null, and a ValueError gives null and a Fault that names no field yet. Text that `compute` gives is copied.
template <class... Stored, class Compute, class... Columns>
Column map_values(Type type, Faults& faults, Compute compute, const Columns&... columns) {
    using Result = std::invoke_result_t<Compute, const Stored&...>;
    const std::size_t rows = (columns.size(), ...);
    std::vector<Flag> nulls = nulls_of_any({&columns...});
    return [&](const Stored*... values) {
        if constexpr (std::is_convertible_v<Result, std::string_view>) {
            return compute_column({}, type, rows, faults, [&](ColumnBuilder& builder, std::size_t row) {
                if (nulls.empty() || !nulls[row]) {
                    builder.append(std::string_view(compute(values[row]...)));
                } else {
                    builder.append_null();
                }
            });
        } else {
            std::vector<Result> results(rows);
            for (std::size_t row = 0; row < rows; ++row) {
                try {
                    if (nulls.empty() || !nulls[row]) {
                        results[row] = compute(values[row]...);
                    }
                } catch (const ValueError& error) {
                    nulls.resize(rows);
                    nulls[row] = 1;
                    faults.push_back({row, {}, error.what()});
                }
            }
            return Column(type, std::move(results), std::move(nulls));
        }
    }(columns.template values<Stored>().data()...);
}

} // namespace lather
