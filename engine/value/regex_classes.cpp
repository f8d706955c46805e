#include "engine/value/regex_classes.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

struct PosixClass {
    std::string_view name;
    std::string_view ascii;
    std::string_view unicode;
};

constexpr std::array<PosixClass, 13> posix_classes = {{
    {"Lower", "[a-z]", R"(\p{Lowercase})"},
    {"Upper", "[A-Z]", R"(\p{Uppercase})"},
    {"Alpha", "[A-Za-z]", R"(\p{Alphabetic})"},
    {"Digit", "[0-9]", R"(\p{Nd})"},
    {"Alnum", "[A-Za-z0-9]", R"([\p{Alphabetic}\p{Nd}])"},
    {"Punct", R"([[\x21-\x7E]-[A-Za-z0-9]])", R"(\p{P})"},
    {"Graph", R"([\x21-\x7E])", R"(\p{Graph})"},
    {"Print", R"([\x20-\x7E])", R"(\p{Print})"},
    {"Blank", R"([\x20\t])", R"(\p{Blank})"},
    {"Cntrl", R"([\x00-\x1F\x7F])", R"(\p{Cc})"},
    {"XDigit", "[0-9A-Fa-f]", R"(\p{XDigit})"},
    {"Space", R"([\x20\t-\r])", R"(\p{White_Space})"},
    {"Word", "[A-Za-z0-9_]", R"([\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}])"},
}};

/// The names that Java has and ICU lacks.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> java_classes = {{
    {"all", R"(\p{Any})"},
    {"L1", R"([\x00-\xFF])"},
    {"LD", R"([\p{L}\p{Nd}])"},
    {"javaAlphabetic", R"(\p{Alphabetic})"},
    {"javaDefined", R"(\P{Cn})"},
    {"javaDigit", R"(\p{Nd})"},
    {"javaIdeographic", R"(\p{Ideographic})"},
    {"javaISOControl", R"(\p{Cc})"},
    {"javaLetter", R"(\p{L})"},
    {"javaLetterOrDigit", R"([\p{L}\p{Nd}])"},
    {"javaLowerCase", R"(\p{Lowercase})"},
    {"javaMirrored", R"(\p{Bidi_Mirrored})"},
    {"javaSpaceChar", R"(\p{Z})"},
    {"javaTitleCase", R"(\p{Lt})"},
    {"javaUpperCase", R"(\p{Uppercase})"},
    {"javaWhitespace", R"([[\p{Z}\t-\r\x1C-\x1F]-[\xA0\u2007\u202F]])"},
}};

/// Empty if ICU cannot read the pattern.
icu::UnicodeSet icu_class(std::string_view pattern) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeSet characters(icu::UnicodeString::fromUTF8(pattern), status);
    return U_SUCCESS(status) ? characters : icu::UnicodeSet();
}

std::string icu_spelling(std::string_view name, bool unicode) {
    if (name.starts_with("In")) {
        return fmt::format(R"(\p{{Block={}}})", name.substr(2));
    }
    if (name.starts_with("Is")) {
        return icu_spelling(name.substr(2), true);
    }
    const auto* const posix = std::ranges::find(posix_classes, name, &PosixClass::name);
    if (posix != posix_classes.end()) {
        return std::string(unicode ? posix->unicode : posix->ascii);
    }
    const auto* const java = std::ranges::find_if(java_classes, [&](const auto& each) { return each.first == name; });
    return java != java_classes.end() ? std::string(java->second) : fmt::format(R"(\p{{{}}})", name);
}

} // namespace

std::optional<icu::UnicodeSet> shorthand_class(char32_t letter, const RegexFlags& flags) {
    constexpr char32_t lower_bit = 0x20;
    icu::UnicodeSet characters;
    switch (letter | lower_bit) {
    case 'd':
        characters = named_class("Digit", flags);
        break;
    case 's':
        characters = named_class("Space", flags);
        break;
    case 'w':
        characters = named_class("Word", flags);
        break;
    case 'h':
        characters = icu_class(R"([\x20\t\xA0\u1680\u180E\u2000-\u200A\u202F\u205F\u3000])");
        break;
    case 'v':
        characters = icu_class(R"([\n-\r\x85\u2028\u2029])");
        break;
    default:
        return std::nullopt;
    }
    return (letter & lower_bit) != 0 ? characters : characters.complement();
}

icu::UnicodeSet named_class(std::string_view name, const RegexFlags& flags) {
    icu::UnicodeSet characters = icu_class(icu_spelling(name, flags.unicode_classes));
    if (characters.isEmpty()) {
        throw ValueError("it names the unknown class " + in_quotes(name));
    }
    return characters.removeAllStrings();
}

icu::UnicodeSet range_class(char32_t first, char32_t last, const RegexFlags& flags) {
    icu::UnicodeSet characters(static_cast<UChar32>(first), static_cast<UChar32>(last));
    if (flags.ignore_case && flags.unicode_case) {
        characters.closeOver(USET_CASE_INSENSITIVE).removeAllStrings();
    } else if (flags.ignore_case) {
        for (UChar32 lower = 'a', upper = 'A'; lower <= 'z'; ++lower, ++upper) {
            if (characters.contains(lower) || characters.contains(upper)) {
                characters.add(lower).add(upper);
            }
        }
    }
    return characters;
}

std::string class_pattern(icu::UnicodeSet characters) {
    // UTF-8 holds no surrogates, and PCRE2 refuses to name them.
    characters.remove(0xD800, 0xDFFF);
    const auto number = [](UChar32 character) { return fmt::format(R"(\x{{{:X}}})", character); };
    if (characters.size() <= 1) {
        return characters.isEmpty() ? R"([^\x{0}-\x{10FFFF}])" : number(characters.charAt(0));
    }
    std::string pattern = "[";
    for (std::int32_t range = 0; range < characters.getRangeCount(); ++range) {
        pattern += number(characters.getRangeStart(range)) + '-' + number(characters.getRangeEnd(range));
    }
    return pattern + ']';
}

} // namespace lather
