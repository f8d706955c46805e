#pragma once

#include <string>
#include <string_view>

namespace lather::xml {

// These take UTF-8, and throw ValueError for a character that XML cannot hold, such as a NUL.

/// As element content that reads back the same, carriage returns included.
void append_text(std::string& xml, std::string_view text);
/// For a value between double quotes; tabs and line breaks read back the same.
void append_attribute_text(std::string& xml, std::string_view text);
/// A blank, then name="value".
void append_attribute(std::string& xml, std::string_view name, std::string_view value);
/// <name>text</name>
void append_element(std::string& xml, std::string_view name, std::string_view text);
/// Safe both as content and in an attribute.
std::string escaped(std::string_view text);

/// Whether the text can be written as the local name of an element or attribute.
bool is_name(std::string_view text);

} // namespace lather::xml
