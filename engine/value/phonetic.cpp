#include "engine/value/phonetic.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/spelling.hpp"

#include <unicode/uchar.h>

namespace lather {
namespace {

/// The code starts with the first letter; `add(letter)` is called for that one and for each other.
template <class Add> void for_each_letter(std::string_view text, std::string& buffer, Add add) {
    buffer.clear();
    for (Spelling word(text); word.remaining() > 0; word.advance(1)) {
        if (word[0] >= 'A' && word[0] <= 'Z') {
            if (buffer.empty()) {
                buffer += static_cast<char>(word[0]);
            }
            if (!add(static_cast<char>(word[0]))) {
                return;
            }
        } else if (u_isalpha(static_cast<UChar32>(word[0])) != 0) {
            throw ValueError(in_quotes(text) + " has no Soundex code, which knows only the letters A to Z");
        }
    }
}

constexpr std::u32string_view vowels = U"AEIOU";
constexpr std::u32string_view front_vowels = U"EIY";

Sound metaphone_c(const Spelling& word) {
    if (word.has(-1, "SCE|SCI|SCY")) {
        return {};
    }
    if (word.has(0, "CIA")) {
        return {"X"};
    }
    if (word.is(1, front_vowels)) {
        return {"S"};
    }
    const bool hard = word[1] != 'H' || word[-1] == 'S' || (word.place() == 0 && word.is(2, vowels));
    return {hard ? "K" : "X"};
}

Sound metaphone_g(const Spelling& word) {
    if ((word[1] == 'H' && !word.is(2, vowels)) || (word.place() > 0 && word[1] == 'N')) {
        return {};
    }
    return {word.is(1, front_vowels) ? "J" : "K"};
}

Sound metaphone_sound(const Spelling& word) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (word[0] < 'A' || word[0] > 'Z' || (word[0] == word[-1] && word[0] != 'C')) {
        return {};
    }
    const auto itself_if = [&](bool sounded) { return Sound{alphabet.substr(word[0] - 'A', sounded ? 1 : 0)}; };
    switch (word[0]) {
    case 'B':
        return itself_if(word[-1] != 'M' || word.remaining() > 1);
    case 'C':
        return metaphone_c(word);
    case 'D':
        return word.has(0, "DGE|DGI|DGY") ? Sound{"J", 3} : Sound{"T"};
    case 'G':
        return metaphone_g(word);
    case 'H':
        return itself_if(!word.is(-1, U"CSPTG") && word.is(1, vowels));
    case 'K':
        return itself_if(word[-1] != 'C');
    case 'P':
        return {word[1] == 'H' ? "F" : "P"};
    case 'Q':
        return {"K"};
    case 'S':
        return {word.has(0, "SH|SIO|SIA") ? "X" : "S"};
    case 'T':
        return word.has(0, "TIA|TIO") ? Sound{"X"} : word[1] == 'H' ? Sound{"0"} : itself_if(!word.has(0, "TCH"));
    case 'V':
        return {"F"};
    case 'W':
    case 'Y':
        return itself_if(word.is(1, vowels));
    case 'X':
        return {"KS"};
    case 'Z':
        return {"S"};
    default:
        return itself_if(!word.is(0, vowels) || word.place() == 0);
    }
}

} // namespace

std::string_view soundex(std::string_view text, std::string& buffer) {
    constexpr std::string_view digits = "0123012-02245501262301-202"; // 0 parts equal digits, and - does not
    constexpr std::size_t code_length = 4;
    char previous = 0;
    for_each_letter(text, buffer, [&](char letter) {
        const char digit = digits[letter - 'A'];
        if (previous != 0 && digit > '0' && digit != previous) {
            buffer += digit;
        }
        previous = digit == '-' && previous != 0 ? previous : digit;
        return buffer.size() < code_length;
    });
    buffer.resize(buffer.empty() ? 0 : code_length, '0');
    return buffer;
}

std::string_view refined_soundex(std::string_view text, std::string& buffer) {
    constexpr std::string_view digits = "01360240043788015936020505";
    for_each_letter(text, buffer, [&](char letter) {
        if (digits[letter - 'A'] != buffer.back()) {
            buffer += digits[letter - 'A'];
        }
        return true;
    });
    return buffer;
}

std::string_view metaphone(std::string_view text, std::string& buffer) {
    if (utf16_length(text) <= 1) {
        return upper_case(text, buffer);
    }
    Spelling word(text);
    if (word.begins("KN|GN|PN|AE|WR")) {
        word.drop_first();
    } else if (word.begins("WH")) {
        word.drop_first();
        word.set_first('W');
    } else if (word.begins("X")) {
        word.set_first('S');
    }
    return code_of_sounds(word, metaphone_sound, buffer);
}

} // namespace lather
