#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// The step types that a program offers.
class Registry {
public:
    struct Entry {
        std::string_view category;
        StepType type;

        /// The first of the type's ids.
        std::string_view id() const { return type.info.id.substr(0, type.info.id.find('|')); }
    };

    /// Throws if an id is taken.
    void add(std::string_view category, std::initializer_list<StepType> types);

    /// By any of its ids, in any case. Null if there is none.
    const Entry* find(std::string_view id) const;
    /// Throws an Error that offers the nearest ids.
    const Entry& at(std::string_view id) const;
    const std::vector<Entry>& entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
};

} // namespace lather
