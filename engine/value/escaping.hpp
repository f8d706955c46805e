// Kettle's escapes for markup and SQL. Each is a TextRule: see strings.hpp.
#pragma once

#include <string>
#include <string_view>

namespace lather {

/// XML's five entities, and a number for each character outside ASCII.
std::string_view escaped_xml(std::string_view text, std::string& buffer);
/// HTML 4's entities, and a number for each other character outside ASCII.
std::string_view escaped_html(std::string_view text, std::string& buffer);
/// What is no known entity or character stays as it is written.
std::string_view unescaped_xml(std::string_view text, std::string& buffer);
std::string_view unescaped_html(std::string_view text, std::string& buffer);
/// With each single quote doubled.
std::string_view escaped_sql(std::string_view text, std::string& buffer);
/// A CDATA section; several, where the text holds "]]>".
std::string_view in_cdata(std::string_view text, std::string& buffer);

} // namespace lather
