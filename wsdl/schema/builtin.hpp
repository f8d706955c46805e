// What Lather knows of the W3C's and xmlsoap.org's schemas, so that it never fetches them.
#pragma once

#include "wsdl/schema/content.hpp"

namespace lather::wsdl {

/// xs:anyType, which also stands in for a type that is not known.
const Content& any_content();
const Content& string_content();

/// A type of XML Schema or of SOAP encoding, by its local name. Null if there is none.
const Content* builtin_content(std::string_view local);

/// Whether builtin_content holds the types of this namespace.
bool is_builtin_namespace(std::string_view space);
/// Whether a namespace or an address belongs to the W3C or to xmlsoap.org.
bool is_standard_address(std::string_view address);

} // namespace lather::wsdl
