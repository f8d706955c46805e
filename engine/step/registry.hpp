#pragma once

#include "engine/step/entry.hpp"

namespace lather {

/// Step types or job entry types, by id.
template <class Type> class TypeList {
public:
    struct Listed {
        std::string_view category;
        Type type;

        /// The first of the type's ids.
        std::string_view id() const { return type.info.id.substr(0, type.info.id.find('|')); }
    };

    /// Throws if an id is taken.
    void add(std::string_view category, std::initializer_list<Type> types);

    /// By any of its ids, in any case. Null if there is none.
    const Listed* find(std::string_view id) const;
    /// Throws an Error that offers the nearest ids.
    const Listed& at(std::string_view id) const;
    const std::vector<Listed>& all() const { return listed_; }

private:
    std::vector<Listed> listed_;
    std::vector<std::pair<std::string, std::size_t>> by_id_; ///< sorted, in lower case
};

extern template class TypeList<StepType>;
extern template class TypeList<EntryType>;

/// The step types and job entry types that a program offers.
class Registry : public TypeList<StepType> {
public:
    TypeList<EntryType> job_entries;
};

} // namespace lather
