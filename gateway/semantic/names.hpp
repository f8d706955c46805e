#pragma once

#include "engine/base/text.hpp"
#include "gateway/semantic/refusal.hpp"

#include <algorithm>
#include <functional>

namespace lather::gateway {

/// The position of the item of this name: the one spelled exactly so, or else the first in any letter case.
template <class Items, class NameOf>
std::optional<std::size_t> find_name(const Items& items, std::string_view name, NameOf name_of) {
    auto found = std::ranges::find(items, name, name_of);
    if (found == items.end()) {
        found = std::ranges::find_if(
            items, [&](std::string_view each) { return same_name(each, name); }, name_of);
    }
    return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

template <class Items, class NameOf> std::vector<std::string> names_of(const Items& items, NameOf name_of) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) {
        names.emplace_back(std::invoke(name_of, item));
    }
    return names;
}

/// "unknown `what` 'name'", with the nearest names.
inline Refusal unknown_name(std::string_view what, std::string_view name, std::span<const std::string> known) {
    return {Refusal::Reason::NotFound,
            "unknown " + std::string(what) + " " + in_quotes(name) + suggest_names(name, known)};
}

/// As find_name, but throws unknown_name.
template <class Items, class NameOf>
std::size_t index_of_name(const Items& items, std::string_view name, NameOf name_of, std::string_view what) {
    const auto index = find_name(items, name, name_of);
    if (!index) {
        throw unknown_name(what, name, names_of(items, name_of));
    }
    return *index;
}

} // namespace lather::gateway
