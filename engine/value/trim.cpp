#include "engine/value/trim.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace lather {
namespace {

const std::uint8_t* as_bytes(std::string_view text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
}

bool is_blank(UChar32 character) {
    return character == ' ' || u_isWhitespace(character) != 0;
}

} // namespace

std::string_view trim_left(std::string_view text) {
    while (!text.empty()) {
        std::size_t end = 0;
        UChar32 character = 0;
        U8_NEXT(as_bytes(text), end, text.size(), character);
        if (!is_blank(character)) {
            break;
        }
        text.remove_prefix(end);
    }
    return text;
}

std::string_view trim_right(std::string_view text) {
    while (!text.empty()) {
        const std::string_view last = text.substr(text.size() - std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
        auto start = static_cast<std::int32_t>(last.size());
        UChar32 character = 0;
        U8_PREV(as_bytes(last), 0, start, character);
        if (!is_blank(character)) {
            break;
        }
        text.remove_suffix(last.size() - start);
    }
    return text;
}

} // namespace lather
