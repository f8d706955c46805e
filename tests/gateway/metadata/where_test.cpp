#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "gateway/metadata/where.hpp"

#include <catch2/catch.hpp>

namespace lather::metadata {
namespace {

std::string shown(const Filter& filter) {
    std::vector<std::string> parts;
    if (!filter.field.empty()) {
        parts.push_back(filter.field);
    }
    for (const auto& value : filter.values) {
        parts.push_back(value.value_or("null"));
    }
    for (const Filter& part : filter.filters) {
        parts.push_back(shown(part));
    }
    return (filter.negated ? "!" : "") + std::string(operator_name(filter.operation)) + "(" + join(parts, "|") + ")";
}

std::string parsed(std::string_view text, const WhereScope& scope = {}) {
    return shown(parse_where(text, scope).at(0));
}

TEST_CASE("AND binds tighter than OR, and NOT tighter than both") {
    CHECK(parsed("a=1 or b<>2 AND not c>=3") == "OR(EQ(a|1)|AND(NE(b|2)|!GE(c|3)))");
    CHECK(parsed("not(a=1 or b<=-2.5)and((c<3))") == "AND(!OR(EQ(a|1)|LE(b|-2.5))|LT(c|3))");
    CHECK(parsed("not a not between 1 and 2 and b is not null") == "AND(BETWEEN(a|1|2)|!IS_NULL(b))");
}

TEST_CASE("Names and values are read as people type them") {
    CHECK(parsed("\"Long \"\"name\" in ('it''s', '', TRUE)") == "IN(Long \"name|it's||true)");
    CHECK(parsed("姓名 not starts with '张' or `and` contains 'or'") == "OR(!STARTS_WITH(姓名|张)|CONTAINS(and|or))");
    CHECK(parsed("date between date '2020-01-01' and 2020-12-31") == "BETWEEN(date|2020-01-01|2020-12-31)");
    CHECK(parse_where(" \n").empty());
}

TEST_CASE("Variables and fields stay values") {
    Variables variables;
    variables.set("X", "1' or 'a'='a");
    variables.set("LIST", "1, '2'");
    variables.set("ALL", "a = :f");
    const WhereScope scope{[&](std::string_view text) { return variables.expand_all(text); },
                           [](const std::string& field, const std::string& column) { return field + ">" + column; }};
    CHECK(parsed("a = '${X}' and b = ${X}", scope) == "AND(EQ(a|1' or 'a'='a)|EQ(b|1' or 'a'='a))");
    CHECK(parsed("a in (${LIST}, :\"x y\")", scope) == "IN(a|1|2|x y>a)");
    CHECK(parsed("${ALL}", scope) == "EQ(a|f>a)");
}

TEST_CASE("A mistake says what was expected, and where") {
    using Catch::Contains;
    CHECK_THROWS_WITH(parsed("a = b or c = 1"), Contains("text goes in 'single quotes') at 'b or c = 1'"));
    CHECK_THROWS_WITH(parsed("a = null"), Contains("IS NULL"));
    CHECK_THROWS_WITH(parsed("(a = 1"), Contains("')' at its end"));
    CHECK_THROWS_WITH(parsed("a = 1; b"), Contains("AND, OR or the end at '; b'"));
    CHECK_THROWS_WITH(parsed("a => 1"), Contains("a comparison"));
    CHECK_THROWS_WITH(parsed("a = 'x"), Contains("never closes"));
    CHECK_THROWS_WITH(parsed(std::string(100'000, '(')), Contains("nest more than 32 deep"));
}

TEST_CASE("Sorts take a direction after a colon or a blank") {
    const std::vector<Sort> sorts = parse_sorts("a:desc, long name, b ASC,c : DESC");
    REQUIRE(sorts.size() == 4);
    CHECK((sorts[0].field == "a" && sorts[0].descending));
    CHECK((sorts[1].field == "long name" && !sorts[1].descending));
    CHECK((sorts[2].field == "b" && !sorts[2].descending));
    CHECK((sorts[3].field == "c" && sorts[3].descending));
    CHECK_THROWS_WITH(parse_sorts("a:down"), Catch::Contains("asc or desc"));
}

} // namespace
} // namespace lather::metadata
