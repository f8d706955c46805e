#pragma once

#include "engine/data/converter.hpp"
#include "engine/database/sql_type.hpp"

#include <optional>

namespace lather {

/// Turns a field's values into a column's type, and fails each one that would not arrive as it is.
class ExactConversion {
public:
    /// Throws Error if no value of the field's type can go into the column.
    ExactConversion(const Field& from, ColumnInfo to, const Conventions& conventions);

    Column operator()(const Column& values, Faults& faults) const;

private:
    Column convert(const Column& values, Faults& faults) const;
    void find_changes(const Column& values, const Column& converted, Faults& faults) const;
    void find_lost_parts(const Column& instants, Faults& faults) const;

    ColumnInfo column_;
    Type type_;
    Zone zone_;
    std::optional<Converter> converter_;
    std::optional<Converter> way_back_; ///< where the converter may round
};

} // namespace lather
