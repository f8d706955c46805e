// Lawrence Philips's Double Metaphone. Kettle uses only the primary code, so the rules for the other are left out.
#include "engine/base/text.hpp"
#include "engine/value/phonetic.hpp"
#include "engine/value/spelling.hpp"

namespace lather {
namespace {

constexpr std::u32string_view vowels = U"AEIOUY";
constexpr std::string_view germanic_starts = "VAN |VON |SCH";

bool is_slavic_or_germanic(const Spelling& word) {
    return word.contains(U"W") || word.contains(U"K") || word.contains(U"CZ");
}

/// A sound that takes the next letter along if that is one of `followers`.
Sound sound(std::string_view code, const Spelling& word, std::u32string_view followers) {
    return {code, word.is(1, followers) ? 2 : 1};
}

Sound sound_of_ch(const Spelling& word) {
    const bool first = word.place() == 0;
    const bool greek = first && word.has(1, "HARAC|HARIS|HOR|HYM|HIA|HEM") && !word.begins("CHORE");
    const bool before_consonant =
        (first || word.is(-1, U"AOUE")) && (word.is(2, U"LRNMBHFVW ") || word.remaining() == 2);
    const bool hard = greek || before_consonant || (!first && word.has(0, "CHAE")) || word.begins(germanic_starts) ||
                      word.has(-2, "ORCHES|ARCHIT|ORCHID") || word.is(2, U"TS") || word.begins("MC");
    return {hard ? "K" : "X", 2};
}

Sound sound_of_c(const Spelling& word) {
    const bool german_ach = word.place() > 1 && !word.is(-2, vowels) && word.has(-1, "ACH") &&
                            (!word.is(2, U"IE") || word.has(-2, "BACHER|MACHER"));
    if (german_ach || word.has(0, "CHIA")) {
        return {"K", 2};
    }
    if (word[1] == 'H') {
        return sound_of_ch(word);
    }
    if ((word.place() == 0 && word.has(0, "CAESAR")) || (word[1] == 'Z' && !word.has(-2, "WICZ"))) {
        return {"S", 2};
    }
    if (word.has(1, "CIA")) {
        return {"X", 3};
    }
    if (word[1] == 'C' && !(word.place() == 1 && word.begins("M"))) {
        if (!word.is(2, U"IEH") || word.has(2, "HU")) {
            return {"K", 2};
        }
        return {(word.place() == 1 && word.begins("A")) || word.has(-1, "UCCEE|UCCES") ? "KS" : "X", 3};
    }
    if (word.is(1, U"IEY")) {
        return {"S", 2};
    }
    if (word.has(1, " C| Q| G")) {
        return {"K", 3};
    }
    return word.has(1, "CE|CI") ? Sound{"K"} : sound("K", word, U"CKGQ");
}

std::string_view code_of_gh(const Spelling& word) {
    if (word.place() == 0) {
        return word[2] == 'I' ? "J" : "K";
    }
    if (!word.is(-1, vowels)) {
        return "K";
    }
    if (word[-1] == 'I' || word.is(-2, U"BHD") || word.is(-3, U"BHD") || word.is(-4, U"BH")) {
        return "";
    }
    return word[-1] == 'U' && word.is(-3, U"CGLRT") ? "F" : "K";
}

Sound sound_of_g(const Spelling& word) {
    if (word[1] == 'H') {
        return {code_of_gh(word), 2};
    }
    if (word[1] == 'N') {
        const bool sounded =
            (word.place() == 1 && word.is(-1, vowels)) || word.has(2, "EY") || is_slavic_or_germanic(word);
        return {sounded ? "KN" : "N", 2};
    }
    if (word.has(1, "LI") && !is_slavic_or_germanic(word)) {
        return {"KL", 2};
    }
    const bool hard_start = word.place() == 0 && word.has(1, "Y|ES|EP|EB|EL|EY|IB|IL|IN|IE|EI|ER");
    if (hard_start || (word.has(1, "ER|Y") && !word.begins("DANGER|RANGER|MANGER") && !word.has(-1, "E|I|RGY|OGY"))) {
        return {"K", 2};
    }
    if (word.is(1, U"EIY") || word.has(-1, "AGGI|OGGI")) {
        return {word.begins(germanic_starts) || word.has(1, "ET") ? "K" : "J", 2};
    }
    return sound("K", word, U"G");
}

Sound sound_of_j(const Spelling& word) {
    if (word.has(0, "JOSE") || word.begins("SAN ")) {
        return {word.begins("SAN ") || (word.place() == 0 && (word[4] == ' ' || word.remaining() == 4)) ? "H" : "J"};
    }
    const bool silent = word.place() > 0 && word.remaining() > 1 && (word.is(1, U"LTKSNMBZ") || word.is(-1, U"SKL"));
    return sound(silent ? "" : "J", word, U"J");
}

Sound sound_of_sc(const Spelling& word) {
    if (word[2] != 'H') {
        return {word.is(2, U"IEY") ? "S" : "SK", 3};
    }
    return {word.has(3, "OO|UY|ED|EM") ? "SK" : "X", 3};
}

Sound sound_of_s(const Spelling& word) {
    if (word.has(-1, "ISL|YSL") || (word.remaining() == 1 && word.has(-2, "AI|OI"))) {
        return {};
    }
    if (word.place() == 0 && word.has(0, "SUGAR")) {
        return {"X"};
    }
    if (word[1] == 'H') {
        return {word.has(1, "HEIM|HOEK|HOLM|HOLZ") ? "S" : "X", 2};
    }
    if (word.has(0, "SIO|SIA")) {
        return {"S", 3};
    }
    return word[1] == 'C' ? sound_of_sc(word) : sound("S", word, U"SZ");
}

Sound sound_of_t(const Spelling& word) {
    if (word.has(0, "TION|TIA|TCH")) {
        return {"X", 3};
    }
    if (word.has(0, "TH|TTH")) {
        return {word.has(2, "OM|AM") || word.begins(germanic_starts) ? "T" : "0", 2};
    }
    return sound("T", word, U"TD");
}

Sound sound_of_w(const Spelling& word) {
    if (word[1] == 'R') {
        return {"R", 2};
    }
    if (word.place() == 0 && (word.is(1, vowels) || word[1] == 'H')) {
        return {"A"};
    }
    return word.has(0, "WICZ|WITZ") && !word.begins("SCH") ? Sound{"TS", 4} : Sound{};
}

Sound sound_at(const Spelling& word) {
    const bool first = word.place() == 0;
    const bool last = word.remaining() == 1;
    switch (word[0]) {
    case 'B':
        return sound("P", word, U"B");
    case U'Ç':
        return {"S"};
    case 'C':
        return sound_of_c(word);
    case 'D':
        return word.has(0, "DGI|DGE|DGY") ? Sound{"J", 3} : word[1] == 'G' ? Sound{"TK", 2} : sound("T", word, U"TD");
    case 'F':
        return sound("F", word, U"F");
    case 'G':
        return sound_of_g(word);
    case 'H':
        return (first || word.is(-1, vowels)) && word.is(1, vowels) ? Sound{"H", 2} : Sound{};
    case 'J':
        return sound_of_j(word);
    case 'K':
        return sound("K", word, U"K");
    case 'L':
        return sound("L", word, U"L");
    case 'M':
        return word.has(-1, "UMB") && (word.remaining() == 2 || word.has(2, "ER")) ? Sound{"M", 2}
                                                                                   : sound("M", word, U"M");
    case 'N':
        return sound("N", word, U"N");
    case U'Ñ':
        return {"N"};
    case 'P':
        return sound(word[1] == 'H' ? "F" : "P", word, U"HPB");
    case 'Q':
        return sound("K", word, U"Q");
    case 'R': {
        const bool french = last && word.has(-2, "IE") && !word.has(-4, "ME|MA") && !is_slavic_or_germanic(word);
        return sound(french ? "" : "R", word, U"R");
    }
    case 'S':
        return sound_of_s(word);
    case 'T':
        return sound_of_t(word);
    case 'V':
        return sound("F", word, U"V");
    case 'W':
        return sound_of_w(word);
    case 'X':
        return first ? Sound{"S"} : sound(last && word.has(-2, "AU|OU") ? "" : "KS", word, U"CX");
    case 'Z':
        return sound(word[1] == 'H' ? "J" : "S", word, U"HZ");
    default:
        return {first && word.is(0, vowels) ? "A" : ""};
    }
}

} // namespace

std::string_view double_metaphone(std::string_view text, std::string& buffer) {
    Spelling word(trimmed(text));
    word.advance(word.begins("GN|KN|PN|WR|PS") ? 1 : 0);
    return code_of_sounds(word, sound_at, buffer);
}

} // namespace lather
