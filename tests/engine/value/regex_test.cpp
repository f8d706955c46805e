#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/value/regex.hpp"

#include <catch2/catch.hpp>

using namespace lather;

namespace {

std::string replaced(const std::string& pattern, std::string_view text, std::string_view replacement = "<$0>",
                     RegexFlags flags = {}) {
    const Regex regex(pattern, flags);
    std::string buffer;
    return std::string(Matcher(regex).replace_all(text, Replacement(replacement, &regex), buffer));
}

} // namespace

TEST_CASE("patterns match what they match in Java") {
    const auto [pattern, text, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"\\d+", "12２", "<12>２"},
        {"\\w+", "café_1", "<caf>é<_1>"},
        {"(?U)\\w+", "café_1", "<café_1>"},
        {"\\s", "a b　c", "a< >b　c"},
        {"(?i)é|k", "Éé K", "É<é> <K>"},
        {"(?iu)é", "Éé", "<É><é>"},
        {"(?i:a)a", "AA Aa", "AA <Aa>"},
        {"(?i)(a)\\1", "aA", "<aA>"},
        {"\\bcat\\b", "cat 猫cat cats", "<cat> 猫cat cats"},
        {"[a-z&&[^b]]+", "abc", "<a>b<c>"},
        {"[a[0-9]]+", "a1]", "<a1>]"},
        {"[]a-]+", "a]-b", "<a]->b"},
        {"[:a:]+", "a:b", "<a:>b"},
        {"\\p{Alpha}+", "aéb", "<a>é<b>"},
        {"\\p{IsHan}+", "a北京", "a<北京>"},
        {"\\p{InBasicLatin}+", "aéb", "<a>é<b>"},
        {"\\p{javaLowerCase}+", "aéB", "<aé>B"},
        {"\\P{L}", "é1", "é<1>"},
        {"\\Q.*\\E+", "a.**", "a<.**>"},
        {"\\x41\\u00e9\\0141\\ud83d\\ude00", "Aéa😀", "<Aéa😀>"},
        {".", "a\f\r\n😀", "<a><\f>\r\n<😀>"},
        {"(?s).", "\n", "<\n>"},
        {"(?d).", "\r\n", "<\r>\n"},
        {"$", "a\r\n", "a<>\r\n<>"},
        {"$", "a\f", "a\f<>"},
        {"(?m)^", "a\r\nb\n", "<>a\r\n<>b\n"},
        {"(?m)$", "a\r\nb", "a<>\r\nb<>"},
        {"\\R", "\r\n\n", "<\r\n><\n>"},
        {"b*", "北b", "<>北<b><>"},
        {"(?x) a [ b ] # c\n d", "abd a d", "<abd> a d"},
        {"\\Ga", "aaba", "<a><a>ba"},
        {"}]", "a}]", "a<}]>"},
    }));
    CAPTURE(pattern, text);
    CHECK(replaced(pattern, text) == expected);
    // A look-behind of varying length that changes nothing, and that only the general engine can run.
    CHECK(replaced("(?<!\\x01{1,2})(?:" + pattern + ")", text) == expected);
}

TEST_CASE("a literal ignores the case of ASCII letters only, unless told otherwise") {
    const std::string pattern = Regex::quoted("aé[");
    CHECK(replaced(pattern, "Aé[ aÉ[ aé{", "-", {.ignore_case = true}) == "- aÉ[ aé{");
    CHECK(replaced(pattern, "Aé[ aÉ[ aé{", "-", {.ignore_case = true, .unicode_case = true}) == "- - aé{");
}

TEST_CASE("matching the whole text tries every alternative") {
    CHECK(Regex("a|ab").matches("ab"));
    CHECK_FALSE(Regex("a").matches("ab"));
    CHECK_FALSE(Regex("a.").matches("ab\n"));
    CHECK(Regex("").matches({}));
}

TEST_CASE("replacements name groups by number or name") {
    CHECK(replaced("(a)(?<second>b)?", "ab a", "[${second}$1$10\\$]") == "[baa0$] [aa0$]");
    CHECK_THROWS_WITH(replaced("(a)", "a", "$2"), Catch::Contains("names no group"));
    CHECK_THROWS_WITH(replaced("a", "a", "\\"), Catch::Contains("ends in a backslash"));
}

TEST_CASE("a malformed pattern is refused with its cause") {
    const auto [pattern, cause] = GENERATE(table<std::string, std::string>({
        {"(a", "never closed"},
        {"a)", "closes nothing"},
        {"[a", "ends in the middle"},
        {"*a", "repeats nothing"},
        {"{a}", "starts no repetition"},
        {"a{2,1}", "count between braces"},
        {"[z-a]", "runs backwards"},
        {"\\y", "means nothing"},
        {"\\p{Nope}", "unknown class"},
        {"\\xZ", "number is malformed"},
        {"(?<=a*)b", "no greatest length"},
        {"(?<=\\G..)", "does not support"},
        {"(?#)", "no known kind"},
        {std::string(200, '('), "100 deep"},
        {std::string(200, '['), "100 deep"},
    }));
    CHECK_THROWS_WITH(Regex(pattern), Catch::Contains("is malformed") && Catch::Contains(cause));
}

TEST_CASE("long texts and costly matches give the same results as short ones") {
    std::string text;
    std::string expected;
    for (int i = 0; i < 3000; ++i) {
        text += "北1 ";
        expected += "北<1> ";
    }
    CHECK(replaced("\\d", text) == expected);
    CHECK(replaced("(a|aa)+b|x", "x" + std::string(22, 'a') + "-x", "") == std::string(22, 'a') + "-");
}

TEST_CASE("a match that runs away is stopped") {
    const Regex regex("(a+)+b");
    const std::string text = std::string(60, 'a') + "cb";
    CHECK_THROWS_WITH(regex.matches(text), Catch::Contains("'(a+)+b'") && Catch::Contains("backtracks without end"));

    const Cancellation stop;
    stop.request();
    CHECK_THROWS_AS(Matcher(regex, &stop).matches(text), Cancelled);
}
