#pragma once

#include "engine/data/column.hpp"

namespace lather {

/// The rows of each partition by Kettle's "remainder of division": of an Integer itself, or of Java's hash code.
/// Partitions often name files and tables, so each row must land where Kettle would put it.
std::vector<RowList> rows_by_remainder(const Column& keys, std::size_t partitions);

} // namespace lather
