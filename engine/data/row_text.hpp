#pragma once

#include "engine/data/batch.hpp"
#include "engine/value/conventions.hpp"

namespace lather {

/// One row for a message or a log line: 1, 'Ana', null, 2024-01-31.
std::string row_text(const Batch& batch, std::size_t row, const Conventions& conventions);

} // namespace lather
