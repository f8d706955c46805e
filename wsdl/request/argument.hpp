#pragma once

#include "engine/value/value.hpp"
#include "engine/value/zone.hpp"
#include "wsdl/path.hpp"

namespace lather::wsdl {

struct Scalar;

/// One value of a request. A path that is given again adds an item to a list.
/// The last step may be @xsi:type, @xsi:nil, or #xml for content that is written as XML.
struct Argument {
    Path path;
    Value value;
    Type type = Type::String; ///< None for a text that is sent unchecked, such as the server's own cursor
};

/// The value as XML Schema spells it; by its own type if `scalar` is null. Throws ValueError if it does not fit.
std::string spell(const Argument& argument, const Scalar* scalar, const Zone& zone);

/// The name of XML Schema's type for one of Lather's.
std::string_view builtin_name(Type type);

} // namespace lather::wsdl
