#pragma once

#include "engine/data/column_builder.hpp"
#include "engine/database/sql_type.hpp"
#include "engine/value/zone.hpp"

namespace lather {

/// Appends a value that a database spelled as text, in the type of `field`. Throws ValueError if it does not fit.
void append_cell(ColumnBuilder& builder, std::string_view text, const Field& field, const Zone& zone);

/// With no fewer digits after the point than `scale`.
Decimal with_least_scale(Decimal value, int scale);

/// Names the column and the row, which counts from 1, in a ValueError that was met while reading.
[[noreturn]] void throw_misread(const ValueError& error, const Field& field, std::int64_t row);

} // namespace lather
