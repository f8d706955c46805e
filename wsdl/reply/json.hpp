// What does not fit in a column of its own, such as a list within a row, is kept as JSON.
#pragma once

#include "wsdl/reply/reply.hpp"

namespace lather::wsdl {

/// Attributes and child elements become keys, and text beside them "#text". A circular reference is {"$ref": id}.
/// `content` tells lists and numbers, and may be null.
void append_json(std::string& json, const Reply& reply, const Types* types, xml::Element element,
                 const Content* content);

} // namespace lather::wsdl
