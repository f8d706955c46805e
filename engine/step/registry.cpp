#include "engine/step/registry.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {

void Registry::add(std::string_view category, std::initializer_list<StepType> types) {
    for (const StepType& type : types) {
        const Entry entry{category, type};
        if (find(entry.id())) {
            throw Error(fmt::format("there are two step types {}", in_quotes(entry.id())));
        }
        entries_.push_back(entry);
    }
}

const Registry::Entry* Registry::find(std::string_view id) const {
    for (const Entry& entry : entries_) {
        for (const std::string_view known : split(entry.type.info.id, '|')) {
            if (same_name(known, id)) {
                return &entry;
            }
        }
    }
    return nullptr;
}

const Registry::Entry& Registry::at(std::string_view id) const {
    if (const Entry* const entry = find(id)) {
        return *entry;
    }
    std::vector<std::string> ids;
    ids.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        ids.emplace_back(entry.id());
    }
    const std::string hint = suggest_names(id, ids);
    throw Error(fmt::format("Lather has no step type {}{}", in_quotes(id), hint.starts_with(" (did") ? hint : ""));
}

} // namespace lather
