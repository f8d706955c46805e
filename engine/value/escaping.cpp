#include "engine/value/escaping.hpp"

#include "engine/value/strings.hpp"

#include <libxml/HTMLparser.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>

namespace lather {
namespace {

enum class Markup { Xml, Html };

bool is_markup_character(char32_t character, Markup markup) {
    return character == '<' || character == '>' || character == '&' || character == '"' ||
           (character == '\'' && markup == Markup::Xml);
}

/// libxml2's table holds the entities of both languages.
bool has_entity(const htmlEntityDesc* entity, Markup markup) {
    return entity && (is_markup_character(entity->value, markup) || (markup == Markup::Html && entity->value > 0x7F));
}

std::string_view escaped(std::string_view text, Markup markup, std::string& buffer) {
    const auto next_special = [markup](std::string_view rest) -> std::size_t {
        const auto special = [markup](unsigned char byte) { return byte > 0x7F || is_markup_character(byte, markup); };
        return std::find_if(rest.begin(), rest.end(), special) - rest.begin();
    };
    std::size_t plain = next_special(text);
    if (plain == text.size()) {
        return text;
    }
    buffer.clear();
    for (; plain < text.size(); plain = next_special(text)) {
        buffer += text.substr(0, plain);
        text.remove_prefix(plain);
        const char32_t character = take_character(text);
        constexpr char32_t last_named = U'♦';
        const htmlEntityDesc* entity = character <= last_named ? htmlEntityValueLookup(character) : nullptr;
        buffer += '&';
        if (has_entity(entity, markup)) {
            buffer += entity->name;
        } else {
            buffer += '#';
            buffer += std::to_string(character);
        }
        buffer += ';';
    }
    return buffer += text;
}

/// Takes "&name;" or "&#number;" off the front of `text`, and gives its value; or takes nothing and gives 0.
char32_t take_reference(std::string_view& text, Markup markup) {
    constexpr std::size_t longest = 16;
    const std::size_t end = text.substr(0, longest).find(';');
    if (!text.starts_with('&') || end == std::string_view::npos) {
        return 0;
    }
    const std::string name(text.substr(1, end - 1));
    std::uint32_t value = 0;
    if (name.starts_with('#')) {
        const bool hex = name[1] == 'x' || name[1] == 'X';
        const char* const last = name.data() + name.size();
        if (std::from_chars(name.data() + (hex ? 2 : 1), last, value, hex ? 16 : 10).ptr != last || value > 0x10FFFF) {
            return 0;
        }
    } else if (const htmlEntityDesc* entity = htmlEntityLookup(BAD_CAST name.c_str()); has_entity(entity, markup)) {
        value = entity->value;
    }
    text.remove_prefix(value != 0 ? end + 1 : 0);
    return value;
}

std::string_view unescaped(std::string_view text, Markup markup, std::string& buffer) {
    std::size_t plain = text.find('&');
    if (plain == std::string_view::npos) {
        return text;
    }
    buffer.clear();
    for (; plain != std::string_view::npos; plain = text.find('&')) {
        buffer += text.substr(0, plain);
        std::string_view rest = text.substr(plain);
        char32_t character = take_reference(rest, markup);
        // Java programs write a character beyond U+FFFF as two references.
        if (U16_IS_LEAD(character)) {
            const char32_t trail = take_reference(rest, markup);
            character = U16_IS_TRAIL(trail) ? U16_GET_SUPPLEMENTARY(character, trail) : 0;
        }
        const bool valid = character != 0 && !U_IS_SURROGATE(character);
        append_character(buffer, valid ? character : U'&');
        text = valid ? rest : text.substr(plain + 1);
    }
    return buffer += text;
}

void append_replaced(std::string& buffer, std::string_view text, std::string_view from, std::string_view to) {
    for (std::size_t found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
        buffer.append(text, 0, found).append(to);
        text.remove_prefix(found + from.size());
    }
    buffer += text;
}

} // namespace

std::string_view escaped_xml(std::string_view text, std::string& buffer) {
    return escaped(text, Markup::Xml, buffer);
}

std::string_view escaped_html(std::string_view text, std::string& buffer) {
    return escaped(text, Markup::Html, buffer);
}

std::string_view unescaped_xml(std::string_view text, std::string& buffer) {
    return unescaped(text, Markup::Xml, buffer);
}

std::string_view unescaped_html(std::string_view text, std::string& buffer) {
    return unescaped(text, Markup::Html, buffer);
}

std::string_view escaped_sql(std::string_view text, std::string& buffer) {
    buffer.clear();
    append_replaced(buffer, text, "'", "''");
    return buffer;
}

std::string_view in_cdata(std::string_view text, std::string& buffer) {
    buffer = "<![CDATA[";
    append_replaced(buffer, text, "]]>", "]]]]><![CDATA[>");
    return buffer += "]]>";
}

} // namespace lather
