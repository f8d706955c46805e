#include "engine/step/registry.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

using Id = std::pair<std::string, std::size_t>;

template <class Type> constexpr std::string_view noun = std::is_same_v<Type, StepType> ? "step type" : "job entry type";

} // namespace

template <class Type> void TypeList<Type>::add(std::string_view category, std::initializer_list<Type> types) {
    for (const Type& type : types) {
        const Listed listed{category, type};
        if (find(listed.id())) {
            throw Error(fmt::format("there are two {}s {}", noun<Type>, in_quotes(listed.id())));
        }
        for (const std::string_view id : split(type.info.id, '|')) {
            const Id key{ascii_lower(id), listed_.size()};
            by_id_.insert(std::ranges::upper_bound(by_id_, key), key);
        }
        listed_.push_back(listed);
    }
}

template <class Type> auto TypeList<Type>::find(std::string_view id) const -> const Listed* {
    const std::string key = ascii_lower(id);
    const auto found = std::ranges::lower_bound(by_id_, key, {}, &Id::first);
    return found != by_id_.end() && found->first == key ? &listed_[found->second] : nullptr;
}

template <class Type> auto TypeList<Type>::at(std::string_view id) const -> const Listed& {
    if (const Listed* const listed = find(id)) {
        return *listed;
    }
    std::vector<std::string> ids;
    ids.reserve(listed_.size());
    for (const Listed& listed : listed_) {
        ids.emplace_back(listed.id());
    }
    const std::string hint = suggest_names(id, ids);
    throw Error(fmt::format("Lather has no {} {}{}", noun<Type>, in_quotes(id), hint.starts_with(" (did") ? hint : ""));
}

template class TypeList<StepType>;
template class TypeList<EntryType>;

} // namespace lather
