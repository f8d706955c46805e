#include "engine/data/compare.hpp"
#include "engine/data/keys.hpp"

#include <catch2/catch.hpp>

#include <cmath>

namespace lather {
namespace {

/// Values in ascending order. Those in one inner list are equal.
using Ladder = std::vector<std::vector<Value>>;

/// Keys in both directions and every Relation must agree with the ladder, for each pair of its values.
void check_order(Field field, const Ladder& ladder, const Conventions& conventions = {}) {
    ColumnBuilder builder(field.type);
    std::vector<int> rungs;
    for (int rung = 0; rung < std::ssize(ladder); ++rung) {
        for (const Value& value : ladder[rung]) {
            builder.append_value(value);
            rungs.push_back(rung);
        }
    }
    const Batch batch({builder.finish()}, rungs.size());
    const Keys ascending = KeyEncoder(Schema({field}), {0}, conventions)(batch);
    field.ordering.descending = true;
    const Keys descending = KeyEncoder(Schema({field}), {0}, conventions)(batch);

    for (std::size_t right = 0; right < rungs.size(); ++right) {
        const auto holds = [&](Relation relation, std::size_t left) {
            const Comparison compare(field, relation, field, conventions);
            return compare.against(batch[0], compare.constant(batch[0].at(right)))[left] != 0;
        };
        for (std::size_t left = 0; left < rungs.size(); ++left) {
            CAPTURE(left, right);
            const auto expected = rungs[left] <=> rungs[right];
            CHECK(bool((ascending[left] <=> ascending[right]) == expected));
            CHECK(bool((descending[right] <=> descending[left]) == expected));
            CHECK(ascending[left].starts_with(ascending[right]) == std::is_eq(expected));
            CHECK(holds(Relation::Less, left) == std::is_lt(expected));
            CHECK(holds(Relation::Equal, left) == std::is_eq(expected));
            CHECK(holds(Relation::GreaterOrEqual, left) == std::is_gteq(expected));
        }
    }
}

Value decimal(std::string_view text) {
    return Decimal::parse(text).value();
}

const Value null;

TEST_CASE("Integers of every size") {
    Ladder ladder{{null}};
    for (const std::int64_t value : {INT64_MIN, -65537L, -257L, -256L, -2L, -1L, 0L, 1L, 255L, 256L, INT64_MAX}) {
        ladder.push_back({value});
    }
    check_order({.type = Type::Integer}, ladder);
}

TEST_CASE("Numbers are in the order of Java's Double.compare") {
    check_order({.type = Type::Number},
                {{null}, {-HUGE_VAL}, {-1.5}, {-0.0}, {0.0}, {1e-320}, {HUGE_VAL}, {std::nan(""), -std::nan("1")}});
}

TEST_CASE("BigNumbers compare by value") {
    check_order({.type = Type::BigNumber}, {{null},
                                            {decimal("-1" + std::string(50, '0')), decimal("-1e50")},
                                            {decimal("-1.51")},
                                            {decimal("-1.5"), decimal("-1.500")},
                                            {decimal("0"), decimal("0.00")},
                                            {decimal("0.09")},
                                            {decimal("100"), decimal("1e2")},
                                            {decimal("100.0001")}});
}

TEST_CASE("Text is in the order of UTF-16") {
    using namespace std::string_literals;
    check_order({.type = Type::String}, {{null, ""},
                                         {"B"},
                                         {"a"},
                                         {"a\0"s},
                                         {"a long text \U0001F600"},
                                         {"a long text \uFF21"},
                                         {"\U0001F600"},
                                         {"\uE000"}});
}

TEST_CASE("The empty text may differ from null") {
    check_order({.type = Type::String}, {{null}, {""}, {" "}}, {.empty_is_null = false});
}

TEST_CASE("Case is ignored by comparing small letters") {
    check_order({.type = Type::String, .ordering = {.ignore_case = true}}, {{"@"},
                                                                            {"["},
                                                                            {"a", "A"},
                                                                            {"kelvin scale", "\u212AELVIN SCALE"},
                                                                            {"zZzZ", "ZzZz"},
                                                                            {"{"},
                                                                            {"σ", "ς", "Σ"},
                                                                            {"\u023A", "\u2C65"}});
}

TEST_CASE("A collator does not take a blank for null") {
    check_order({.type = Type::String, .ordering = {.collator_strength = 0}}, {{null, ""}, {" ", "-"}, {"a", "Á"}});
}

TEST_CASE("Binary values go by length, then by signed bytes") {
    check_order({.type = Type::Binary}, {{null}, {""}, {"\xFF"}, {"z"}, {"aa"}});
}

TEST_CASE("Addresses go by number") {
    check_order({.type = Type::InternetAddress}, {{null}, {"9.0.0.1"}, {"10.0.0.1"}, {"2001:db8::1", "2001:DB8:0::1"}});
}

} // namespace
} // namespace lather
