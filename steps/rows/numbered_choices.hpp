#pragma once

#include "engine/step/spec.hpp"

namespace lather {

/// The choice among a table's entries, by their `code`. Its value is the entry's index.
template <class Entry> std::vector<Spec::Choice<int>> choices_of(const std::vector<Entry>& table) {
    std::vector<Spec::Choice<int>> choices;
    choices.reserve(table.size());
    for (const Entry& entry : table) {
        choices.push_back({entry.code, static_cast<int>(choices.size())});
    }
    return choices;
}

} // namespace lather
