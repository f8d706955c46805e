// XML Schema, reduced to what rows and requests need: groups, choices and inheritance are already laid flat.
#pragma once

#include "engine/value/type.hpp"
#include "wsdl/xml/name.hpp"

#include <optional>
#include <vector>

namespace lather::wsdl {

/// A simple type.
struct Scalar {
    std::string_view builtin = "string"; ///< the built-in type that it restricts
    Type type = Type::String;
    int length = -1;
    int precision = -1;
    std::vector<std::string> choices; ///< of an enumeration
};

struct Content;

/// A child element or an attribute.
struct Member {
    xml::Name name; ///< with no namespace when it is unqualified
    const Content* content = nullptr;
    bool attribute = false;
    bool required = false;
    bool repeated = false;
    bool nillable = false;
    /// Not 0 when several members take turns in one list: a repeated choice or substitution group.
    int family = 0;
    std::optional<std::string> fixed;
};

/// A type: what an element may hold. Types refer to each other, and may do so in circles.
struct Content {
    xml::Name name; ///< empty when anonymous
    std::optional<Scalar> text;
    std::vector<Member> members;
    bool open = false;                   ///< it may hold elements that are not among the members
    std::string open_space;              ///< the namespace for those
    bool array = false;                  ///< a SOAP-encoded array: its one member stands for children of any name
    std::vector<const Content*> derived; ///< the named types that xsi:type may put in its place

    const Member* find(std::string_view local, bool attribute) const {
        for (const Member& member : members) {
            if (member.attribute == attribute && member.name.local == local) {
                return &member;
            }
        }
        return nullptr;
    }
    bool is_simple() const { return text && members.empty(); }
};

} // namespace lather::wsdl
