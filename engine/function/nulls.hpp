#pragma once

#include "engine/data/column.hpp"

namespace lather {

/// Each value of `first`, or that of `second` where it is null. They have one type; `second` may have just one row.
Column first_not_null(const Column& first, const Column& second);

/// The column with null in each row whose flag is not 0.
Column nulled_where(const Column& column, std::vector<Flag> flags);

} // namespace lather
