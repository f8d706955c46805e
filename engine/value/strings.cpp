#include "engine/value/strings.hpp"

#include "engine/base/error.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace lather {
namespace {

constexpr char32_t ascii_end = 0x80;
constexpr char case_bit = 0x20;

constexpr bool is_between(char32_t character, char32_t first, char32_t last) {
    return character - first <= last - first;
}

/// What a byte adds to the length: the first byte of a character counts for all of it.
constexpr std::size_t units_of(unsigned char byte) {
    return static_cast<std::size_t>((byte & 0xC0) != 0x80) + static_cast<std::size_t>(byte >= 0xF0);
}

/// Whether no letter outside ASCII has a case. U+3000 to U+9FFF, most Chinese and Japanese, has none.
bool has_only_ascii_case(std::string_view text) {
    return std::all_of(text.begin(), text.end(),
                       [](unsigned char byte) { return byte < 0xC0 || is_between(byte, 0xE3, 0xE9); });
}

/// Gives the ASCII letters from `a` on their other case.
std::string_view flip_ascii_case(std::string_view text, char a, std::string& buffer) {
    buffer.resize(std::max(buffer.size(), text.size()));
    char* out = buffer.data();
    for (const char byte : text) {
        *out++ = static_cast<char>(byte ^ (static_cast<unsigned char>(byte - a) <= 'z' - 'a' ? case_bit : 0));
    }
    return {buffer.data(), text.size()};
}

template <class Transform>
std::string_view transformed(std::string_view text, std::string& buffer, Transform transform) {
    buffer.clear();
    icu::StringByteSink<std::string> sink(&buffer);
    UErrorCode status = U_ZERO_ERROR;
    transform(icu::StringPiece(text.data(), static_cast<std::int32_t>(text.size())), sink, status);
    if (U_FAILURE(status)) {
        throw ValueError(std::string("ICU cannot transform the text: ") + u_errorName(status));
    }
    return buffer;
}

template <class Change> std::string_view map_characters(std::string_view text, std::string& buffer, Change change) {
    buffer.clear();
    while (!text.empty()) {
        append_character(buffer, change(static_cast<UChar32>(take_character(text))));
    }
    return buffer;
}

template <class Drop> std::string_view without(std::string_view text, std::string& buffer, Drop drop) {
    buffer.resize(std::max(buffer.size(), text.size()));
    char* out = buffer.data();
    for (std::string_view rest = text; !rest.empty();) {
        const char* start = rest.data();
        if (!drop(take_character(rest))) {
            do {
                *out++ = *start++;
            } while (start != rest.data());
        }
    }
    const std::string_view kept(buffer.data(), out);
    return kept.size() == text.size() ? text : kept;
}

template <char32_t... Dropped> std::string_view without(std::string_view text, std::string& buffer) {
    const bool present = ((text.find(static_cast<char>(Dropped)) != std::string_view::npos) || ...);
    return present ? without(text, buffer, [](char32_t character) { return ((character == Dropped) || ...); }) : text;
}

bool is_digit(char32_t character) {
    return character < ascii_end ? is_between(character, '0', '9') : u_isdigit(static_cast<UChar32>(character)) != 0;
}

void append_copies(std::string& buffer, std::string_view filler, std::size_t copies) {
    if (filler.size() == 1) {
        buffer.append(copies, filler.front());
        return;
    }
    for (; copies > 0; --copies) {
        buffer += filler;
    }
}

} // namespace

bool is_ascii(std::string_view text) {
    unsigned char bits = 0;
    for (const unsigned char byte : text) {
        bits |= byte;
    }
    return bits < ascii_end;
}

char32_t take_character(std::string_view& text) {
    std::size_t used = 0;
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(reinterpret_cast<const unsigned char*>(text.data()), used, text.size(), character);
    text.remove_prefix(used);
    return static_cast<char32_t>(character);
}

void append_character(std::string& text, char32_t character) {
    if (character < ascii_end) {
        text += static_cast<char>(character);
        return;
    }
    char bytes[U8_MAX_LENGTH];
    std::size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, character);
    text.append(bytes, size);
}

std::size_t utf16_length(std::string_view text) {
    std::size_t units = 0;
    for (const char byte : text) {
        units += units_of(byte);
    }
    return units;
}

std::string_view utf16_prefix(std::string_view text, std::size_t units) {
    if (units >= text.size()) {
        return text;
    }
    std::size_t end = 0;
    for (; end < text.size() && units_of(text[end]) <= units; ++end) {
        units -= units_of(text[end]);
    }
    return text.substr(0, end);
}

std::string_view utf16_substring(std::string_view text, std::size_t first, std::size_t last) {
    const std::string_view head = utf16_prefix(text, last);
    return head.substr(utf16_prefix(head, first).size());
}

std::string_view upper_case(std::string_view text, std::string& buffer) {
    if (has_only_ascii_case(text)) {
        return flip_ascii_case(text, 'a', buffer);
    }
    return transformed(text, buffer, [](icu::StringPiece from, icu::ByteSink& to, UErrorCode& status) {
        icu::CaseMap::utf8ToUpper("", 0, from, to, nullptr, status);
    });
}

std::string_view lower_case(std::string_view text, std::string& buffer) {
    if (has_only_ascii_case(text)) {
        return flip_ascii_case(text, 'A', buffer);
    }
    return transformed(text, buffer, [](icu::StringPiece from, icu::ByteSink& to, UErrorCode& status) {
        icu::CaseMap::utf8ToLower("", 0, from, to, nullptr, status);
    });
}

std::string_view folded_case(std::string_view text, std::string& buffer) {
    if (has_only_ascii_case(text)) {
        return flip_ascii_case(text, 'A', buffer);
    }
    return map_characters(text, buffer, [](UChar32 character) { return u_tolower(u_toupper(character)); });
}

std::string_view init_cap(std::string_view text, std::string& buffer) {
    return map_characters(text, buffer, [in_word = false](UChar32 character) mutable -> UChar32 {
        const bool starts_word = !in_word;
        if (character >= static_cast<UChar32>(ascii_end)) {
            in_word = u_isalnum(character) != 0;
            return starts_word ? u_toupper(character) : u_tolower(character);
        }
        const bool letter = is_between(character | case_bit, 'a', 'z');
        in_word = letter || is_digit(character) || character == '_';
        return letter ? (character | case_bit) ^ (starts_word ? case_bit : 0) : character;
    });
}

std::string_view composed(std::string_view text, std::string& buffer) {
    return transformed(text, buffer, [](icu::StringPiece from, icu::ByteSink& to, UErrorCode& status) {
        if (const icu::Normalizer2* const normaliser = icu::Normalizer2::getNFCInstance(status)) {
            normaliser->normalizeUTF8(0, from, to, nullptr, status);
        }
    });
}

std::string_view only_digits(std::string_view text, std::string& buffer) {
    return without(text, buffer, [](char32_t character) { return !is_digit(character); });
}

std::string_view without_digits(std::string_view text, std::string& buffer) {
    return without(text, buffer, [](char32_t character) { return is_digit(character); });
}

std::string_view without_cr(std::string_view text, std::string& buffer) {
    return without<'\r'>(text, buffer);
}

std::string_view without_lf(std::string_view text, std::string& buffer) {
    return without<'\n'>(text, buffer);
}

std::string_view without_cr_and_lf(std::string_view text, std::string& buffer) {
    return without<'\r', '\n'>(text, buffer);
}

std::string_view without_tabs(std::string_view text, std::string& buffer) {
    return without<'\t'>(text, buffer);
}

std::string_view without_spaces(std::string_view text, std::string& buffer) {
    return without<' '>(text, buffer);
}

std::string_view padded_left(std::string_view text, std::string_view filler, std::size_t units, std::string& buffer) {
    const std::size_t length = utf16_length(text);
    const std::size_t filler_length = utf16_length(filler);
    if (length >= units || filler_length == 0) {
        return text;
    }
    buffer = utf16_substring(filler, filler_length - (units - length) % filler_length, filler_length);
    append_copies(buffer, filler, (units - length) / filler_length);
    return buffer += text;
}

std::string_view padded_right(std::string_view text, std::string_view filler, std::size_t units, std::string& buffer) {
    const std::size_t length = utf16_length(text);
    const std::size_t filler_length = utf16_length(filler);
    if (length >= units || filler_length == 0) {
        return text;
    }
    buffer = text;
    append_copies(buffer, filler, (units - length) / filler_length);
    return buffer += utf16_prefix(filler, (units - length) % filler_length);
}

} // namespace lather
