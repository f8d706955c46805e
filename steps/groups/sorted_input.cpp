#include "steps/groups/sorted_input.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {

void warn_unless_sorted(Binding& binding, const Schema& schema, const std::vector<std::size_t>& keys,
                        std::string_view rows) {
    std::vector<std::string> unsorted;
    for (const std::size_t key : keys) {
        if (!schema[key].ordering.sorted) {
            unsorted.push_back(in_quotes(schema[key].name));
        }
    }
    if (!unsorted.empty()) {
        binding.warn(
            fmt::format("{} must be sorted on {}, and no earlier step sorts them so", rows, join(unsorted, " and ")));
    }
}

} // namespace lather
