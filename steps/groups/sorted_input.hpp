#pragma once

#include "engine/step/binding.hpp"

namespace lather {

/// Warns if no earlier step sorted the rows on each of these fields. `rows` is the subject of the warning.
void warn_unless_sorted(Binding& binding, const Schema& schema, const std::vector<std::size_t>& keys,
                        std::string_view rows = "the rows");

} // namespace lather
