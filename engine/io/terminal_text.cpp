#include "engine/io/terminal_text.hpp"

#include "engine/value/strings.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unicode/uchar.h>

namespace lather {
namespace {

/// Direction overrides count, because they reorder the rest of the line.
bool steers_terminal(UChar32 character) {
    return (U_GET_GC_MASK(character) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
           u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL);
}

std::size_t columns_of(UChar32 character) {
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) {
        return 0;
    }
    const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

} // namespace

std::size_t append_for_terminal(std::string& shown, std::string_view text) {
    if (std::ranges::all_of(text, [](char each) { return each >= ' ' && each <= '~'; })) {
        shown += text;
        return text.size();
    }
    std::size_t columns = 0;
    while (!text.empty()) {
        const char32_t character = take_character(text);
        if (steers_terminal(static_cast<UChar32>(character))) {
            const std::string escape = character == '\n'   ? "\\n"
                                       : character == '\r' ? "\\r"
                                       : character == '\t' ? "\\t"
                                                           : fmt::format("\\u{:04X}", static_cast<unsigned>(character));
            shown += escape;
            columns += escape.size();
        } else {
            append_character(shown, character);
            columns += columns_of(static_cast<UChar32>(character));
        }
    }
    return columns;
}

} // namespace lather
