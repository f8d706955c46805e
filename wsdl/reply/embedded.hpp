// XML and JSON that travel inside a string.
#pragma once

#include "wsdl/xml/nodes.hpp"

namespace lather::wsdl {

/// The local name of the xsi attribute that unwrap() leaves.
inline constexpr std::string_view unwrapped_mark = "unwrapped";

/// Puts the document that `host` holds as text in the text's place, so that it is read like the rest of the reply.
/// JSON becomes what SOAP encoding would make of it. Throws Error if the text is neither XML nor JSON.
void unwrap(xml::Element host);

/// Whether a text starts and ends as an XML or JSON document does.
bool looks_embedded(std::string_view text);

/// Makes any text the element's local name.
void name_freely(xml::Element element, std::string_view local);

} // namespace lather::wsdl
