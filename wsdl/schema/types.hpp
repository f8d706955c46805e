#pragma once

#include "wsdl/schema/content.hpp"

#include <deque>
#include <map>
#include <span>

namespace lather::wsdl {

struct SchemaSource;

/// The types and global elements of a set of schemas. It keeps nothing of their documents.
/// Real schemas are often slightly broken, so what cannot be resolved becomes open content, and a warning.
class Types {
public:
    explicit Types(std::span<const SchemaSource> schemas);
    Types(const Types&) = delete;
    Types& operator=(const Types&) = delete;

    /// Built-in types included. Where the namespace has none of that name, another namespace's serves. Null if none.
    const Content* find_type(const xml::Name& name) const;
    const Member* find_element(const xml::Name& name) const;
    const std::map<xml::Name, Member>& elements() const { return elements_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    class Compiler;

    std::deque<Content> contents_;
    std::map<xml::Name, const Content*> types_;
    std::map<xml::Name, Member> elements_;
    std::vector<std::string> warnings_;
};

/// The entry of that name, or else one of the same local name. Null if there is neither.
template <class Entry> const Entry* find_named(const std::map<xml::Name, Entry>& entries, const xml::Name& name) {
    auto found = entries.find(name);
    if (found == entries.end()) {
        found = entries.lower_bound({"", name.local});
    }
    return found != entries.end() && found->first.local == name.local ? &found->second : nullptr;
}

} // namespace lather::wsdl
