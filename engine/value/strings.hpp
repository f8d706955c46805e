// Java's and Kettle's rules for text, on UTF-8. Lengths and positions count UTF-16 units, as Java's do.
#pragma once

#include <string>
#include <string_view>

namespace lather {

/// Gives a part of `text` where it can, and otherwise writes the result into `buffer`, which must not hold `text`.
/// The caller keeps one buffer for many values, so nothing is allocated for each. map_text applies one to a column.
using TextRule = std::string_view (*)(std::string_view text, std::string& buffer);

bool is_ascii(std::string_view text);

/// Takes the first character off `text`, which is not empty. Invalid bytes give U+FFFD.
char32_t take_any_character(std::string_view& text);
/// The same, and quick for ASCII.
inline char32_t take_character(std::string_view& text) {
    const unsigned char first = text.front();
    if (first > 0x7F) {
        return take_any_character(text);
    }
    text.remove_prefix(1);
    return first;
}
void append_character(std::string& text, char32_t character);

/// Java's String.length().
std::size_t utf16_length(std::string_view text);
/// The first `units`, or all there are. A character that would be split is left out.
std::string_view utf16_prefix(std::string_view text, std::size_t units);
/// The units from `first` up to `last`, as far as there are any. A character goes where its last unit does.
std::string_view utf16_substring(std::string_view text, std::size_t first, std::size_t last);

std::string_view upper_case(std::string_view text, std::string& buffer);
std::string_view lower_case(std::string_view text, std::string& buffer);
/// One spelling for all the texts that Java's equalsIgnoreCase finds equal.
std::string_view folded_case(std::string_view text, std::string& buffer);
/// A capital at the start of each run of letters, digits and underscores, and lower case after it.
std::string_view init_cap(std::string_view text, std::string& buffer);

/// Unicode's normal form C, in which an accent is a part of its letter.
std::string_view composed(std::string_view text, std::string& buffer);

/// Digits of any script count.
std::string_view only_digits(std::string_view text, std::string& buffer);
std::string_view without_digits(std::string_view text, std::string& buffer);
std::string_view without_cr(std::string_view text, std::string& buffer);
std::string_view without_lf(std::string_view text, std::string& buffer);
std::string_view without_cr_and_lf(std::string_view text, std::string& buffer);
std::string_view without_tabs(std::string_view text, std::string& buffer);
std::string_view without_spaces(std::string_view text, std::string& buffer);

/// Fills up to `units` with copies of `filler`, of which the outermost may be cut. Longer text stays whole.
std::string_view padded_left(std::string_view text, std::string_view filler, std::size_t units, std::string& buffer);
std::string_view padded_right(std::string_view text, std::string_view filler, std::size_t units, std::string& buffer);

} // namespace lather
