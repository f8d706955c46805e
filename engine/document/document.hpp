// Kettle documents on disk: XML, or the same tree as JSON.
#pragma once

#include "engine/document/node.hpp"

namespace lather {

/// The name of the nodes that hold comments.
inline constexpr std::string_view comment_name = "#comment";

/// In any encoding that the XML declares. Throws an Error that begins "`origin`:LINE". A DTD is refused.
Node parse_xml_document(std::string_view bytes, const std::string& origin);
/// Elements are keys, and repeated elements are arrays.
Node parse_json_document(std::string_view bytes, const std::string& origin);
/// Either form, told by the first character.
Node load_document(const std::string& path);

std::string to_xml_document(const Node& root);
std::string to_json_document(const Node& root);

} // namespace lather
