#pragma once

#include "engine/data/column_builder.hpp"
#include "engine/database/sql_type.hpp"
#include "engine/value/zone.hpp"

namespace lather {

/// Appends a value that a database spelled as text, in the type of `field`. Throws ValueError if it does not fit.
void append_cell(ColumnBuilder& builder, std::string_view text, const Field& field, const Zone& zone);

/// With no fewer digits after the point than `scale`.
Decimal with_least_scale(Decimal value, int scale);

} // namespace lather
