#include "engine/base/error.hpp"
#include "engine/value/decimal_math.hpp"

#include <catch2/catch.hpp>

#include <random>

using namespace lather;
using Catch::Matchers::Contains;

namespace {

Decimal decimal(std::string_view text) {
    return Decimal::parse(text).value();
}

/// Of up to 45 digits, so on both sides of what 128 bits hold.
Decimal random_decimal(std::mt19937& random) {
    std::string text = random() % 2 == 0 ? "-" : "";
    for (auto digits = random() % 45 + 1; digits > 0; --digits) {
        text += "00123456789999"[random() % 14];
    }
    return decimal(text + "e" + std::to_string(static_cast<int>(random() % 30) - 25));
}

} // namespace

TEST_CASE("decimals keep the scale that they are written with") {
    CHECK(decimal("-12.50").to_string() == "-12.50");
    CHECK(decimal("+.5e-2").to_string() == "0.005");
    CHECK(decimal("1.5E3").to_string() == "1500");
    CHECK(decimal("1500.00").normalised().scale() == -2);
    CHECK((decimal("1.5") * decimal("2.00")).to_string() == "3.000");
    for (const char* bad : {"", "-", ".", "1e", "1.2.3", " 1", "1,0", "e5", "--1"}) {
        CHECK_FALSE(Decimal::parse(bad));
    }
}

TEST_CASE("a decimal's size is bounded") {
    CHECK_FALSE(Decimal::parse("1e999999999"));
    CHECK_FALSE(Decimal::parse("1e-99999999999999999999999"));
    CHECK_FALSE(Decimal::parse(std::string(10'001, '9')));
    const Decimal largest = decimal(std::string(10'000, '9'));
    CHECK(largest.precision() == 10'000);
    CHECK_THROWS_WITH(largest + Decimal(1), Contains("10000 digits"));
    CHECK_THROWS_AS(decimal("1e9000") * decimal("1e9000"), ValueError);
    CHECK_THROWS_AS(rescaled(Decimal(1), 2'000'000'000, Rounding::Down), ValueError);
}

TEST_CASE("each rounding mode gives the table of Java's RoundingMode") {
    using enum Rounding;
    const auto [mode, expected] = GENERATE(table<Rounding, std::string>({{Up, "6 3 2 1 -2 -3 "},
                                                                         {Down, "5 2 1 1 -1 -2 "},
                                                                         {Ceiling, "6 3 2 1 -1 -2 "},
                                                                         {Floor, "5 2 1 1 -2 -3 "},
                                                                         {HalfUp, "6 3 2 1 -1 -3 "},
                                                                         {HalfDown, "5 2 2 1 -1 -2 "},
                                                                         {HalfEven, "6 2 2 1 -1 -2 "},
                                                                         {HalfCeiling, "6 3 2 1 -1 -2 "}}));
    const std::string zeros(GENERATE(0, 50), '0');
    std::string results;
    for (const char* number : {"5.5", "2.5", "1.6", "1.0", "-1.1", "-2.5"}) {
        results += rescaled(decimal(number + zeros), 0, mode).to_string() + " ";
    }
    CHECK(results == expected);
}

TEST_CASE("quotients have the digits asked for") {
    CHECK(divide_to_precision(Decimal(2), Decimal(3), 5, Rounding::HalfEven).to_string() == "0.66667");
    CHECK(divide_to_precision(decimal("10.00"), Decimal(4), 16, Rounding::HalfEven).to_string() == "2.50");
    CHECK(divide_to_precision(Decimal(9999), Decimal(10), 3, Rounding::HalfUp).to_string() == "1000");
    CHECK(divide_exactly(Decimal(1), Decimal(1024)).value().to_string() == "0.0009765625");
    CHECK_FALSE(divide_exactly(Decimal(1), Decimal(3)));
    CHECK_THROWS_WITH(remainder(Decimal(1), Decimal(0)), "division by zero");
    CHECK_THROWS_AS(rescaled(decimal("1.5"), 0, Rounding::Unnecessary), ValueError);
}

TEST_CASE("only what fits becomes an Integer") {
    CHECK(exact_integer(decimal("-9223372036854775808.00")) == INT64_MIN);
    CHECK_FALSE(exact_integer(decimal("9223372036854775808")));
    CHECK_FALSE(exact_integer(decimal("0.5")));
    CHECK_THROWS_WITH(to_integer(0x1p63), Contains("64 bits"));
    CHECK_THROWS_AS(to_integer(std::nan("")), ValueError);
    CHECK(exact_decimal(0.1).to_string() == "0.1000000000000000055511151231257827021181583404541015625");
}

TEST_CASE("decimal arithmetic obeys its laws") {
    std::mt19937 random(7);
    for (int count = 0; count < 2000; ++count) {
        const Decimal a = random_decimal(random);
        const Decimal b = random_decimal(random);
        INFO(a.to_string() << " and " << b.to_string());
        REQUIRE((decimal(a.to_string()) == a));
        REQUIRE((a + b - b).normalised().to_string() == a.normalised().to_string());
        REQUIRE(((a + b) * (a - b) == a * a - b * b));
        REQUIRE((a < b) == ((a - b).sign() < 0));
        REQUIRE(a.to_double() == std::stod(a.to_string()));
        REQUIRE(Decimal::from_double(a.to_double()).to_double() == a.to_double());
        if (b.sign() != 0) {
            REQUIRE((divide_exactly(a * b, b) == a));
            REQUIRE((absolute(remainder(a, b)) < absolute(b)));
            const Decimal quotient = divide_to_precision(a, b, 20, Rounding::Down);
            REQUIRE(quotient.precision() <= 20);
            REQUIRE((absolute(a - quotient * b) <= absolute(a) * Decimal(1, 19)));
        }
    }
}
