#include "wsdl/xml/escape.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather::xml {
namespace {

[[noreturn]] void refuse(std::string_view text, unsigned code) {
    throw ValueError(fmt::format("{} holds the character U+{:04X}, which XML cannot carry", in_quotes(text), code));
}

/// What stands for the character at `at`; empty if it stands for itself.
std::string_view replacement(std::string_view text, std::size_t at, bool in_attribute) {
    const auto byte = static_cast<unsigned char>(text[at]);
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '\r':
        return "&#13;";
    case '"':
        return in_attribute ? "&quot;" : "";
    case '\n':
        return in_attribute ? "&#10;" : "";
    case '\t':
        return in_attribute ? "&#9;" : "";
    case 0xEF:
        if (const std::string_view rest = text.substr(at + 1, 2); rest == "\xBF\xBE" || rest == "\xBF\xBF") {
            refuse(text, rest == "\xBF\xBE" ? 0xFFFE : 0xFFFF);
        }
        return "";
    default:
        if (byte < ' ') {
            refuse(text, byte);
        }
        return "";
    }
}

void append_escaped(std::string& xml, std::string_view text, bool in_attribute) {
    std::size_t copied = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const std::string_view entity = replacement(text, at, in_attribute); !entity.empty()) {
            xml.append(text, copied, at - copied).append(entity);
            copied = at + 1;
        }
    }
    xml.append(text, copied);
}

bool starts_name(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return byte >= 0x80 || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

} // namespace

void append_text(std::string& xml, std::string_view text) {
    append_escaped(xml, text, false);
}

void append_attribute_text(std::string& xml, std::string_view text) {
    append_escaped(xml, text, true);
}

void append_attribute(std::string& xml, std::string_view name, std::string_view value) {
    xml.append(" ").append(name).append("=\"");
    append_attribute_text(xml, value);
    xml += '"';
}

void append_element(std::string& xml, std::string_view name, std::string_view text) {
    xml.append("<").append(name).append(">");
    append_text(xml, text);
    xml.append("</").append(name).append(">");
}

std::string escaped(std::string_view text) {
    std::string xml;
    append_attribute_text(xml, text);
    return xml;
}

bool is_name(std::string_view text) {
    return !text.empty() && starts_name(text[0]) && std::ranges::all_of(text, [](char each) {
        return starts_name(each) || each == '-' || each == '.' || (each >= '0' && each <= '9');
    });
}

} // namespace lather::xml
