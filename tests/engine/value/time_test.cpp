#include "engine/base/error.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/iso.hpp"

#include <catch2/catch.hpp>
#include <cctz/time_zone.h>

#include <random>

using namespace lather;
using Catch::Matchers::Contains;

TEST_CASE("a zone's table has the offsets of the zone database") {
    const char* const name =
        GENERATE("Europe/Berlin", "Europe/Dublin", "Africa/Casablanca", "Pacific/Apia", "Asia/Kolkata");
    const Zone zone = Zone::named(name);
    cctz::time_zone reference;
    REQUIRE(cctz::load_time_zone(name, &reference));
    std::mt19937_64 random(1);
    for (int count = 0; count < 3000; ++count) {
        const auto second = static_cast<std::int64_t>(random() % 7'000'000'000) - 2'200'000'000;
        const auto expected = reference.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(second)));
        const CivilTime time = zone.to_civil({second * 1000});
        REQUIRE(cctz::civil_second(time.year, time.month, time.day, time.hour, time.minute, time.second) ==
                expected.cs);
        REQUIRE((zone.to_civil(zone.to_instant(time)) == time));
    }
}

TEST_CASE("a zoneless time that daylight saving skips comes back unchanged") {
    const Zone zone = Zone::named("Europe/Berlin");
    const Instant skipped = iso::parse_instant("2024-03-31 02:30:00", zone);
    CHECK(iso::to_text(skipped, Type::Timestamp, zone) == "2024-03-31T02:30:00");
    CHECK(skipped.millis == iso::parse_instant("2024-03-31T01:30Z", zone).millis);
}

TEST_CASE("zones are named as in Java, and never by a path") {
    CHECK(Zone::named("GMT-3:30").offset_at({}) == -12'600);
    CHECK(Zone::named("CTT").offset_at({}) == 8 * 3600);
    for (const char* bad : {"", "GMT+25", "GMT+", "/etc/localtime", "../zoneinfo/UTC", "Europe"}) {
        CHECK_THROWS_WITH(Zone::named(bad), Contains("unknown time zone"));
    }
}

TEST_CASE("Java's calendar has every day once") {
    CHECK(calendar_day(1582, 10, 4) + 1 == calendar_day(1582, 10, 15));
    for (std::int64_t day = -800'000; day < 100'000; day += 97) {
        const CivilTime date = calendar_date(day);
        REQUIRE(calendar_day(date.year, date.month, date.day) == day);
    }
}

TEST_CASE("ISO text is read in its usual spellings") {
    const auto [type, text, canonical] = GENERATE(table<Type, const char*, const char*>({
        {Type::Integer, " +0012\n", "12"},
        {Type::Integer, "-9223372036854775808", "-9223372036854775808"},
        {Type::Integer, "12.0", "12"},
        {Type::Number, "-0.0", "-0"},
        {Type::Number, "+1.50E2", "150"},
        {Type::Number, "0.30000000000000004", "0.30000000000000004"},
        {Type::Number, "-Infinity", "-INF"},
        {Type::BigNumber, " 1.50 ", "1.50"},
        {Type::Boolean, "TRUE", "true"},
        {Type::Date, "2024-02-28T24:00:00", "2024-02-29"},
        {Type::Date, "2024-02-29+01:00", "2024-02-28T23:00:00"},
        {Type::Timestamp, "2024-02-29 10:20:30.1234-03", "2024-02-29T13:20:30.123400"},
        {Type::Timestamp, "10:20", "1970-01-01T10:20:00"},
        {Type::Date, "-0044-03-15", "-0044-03-15"},
    }));
    CHECK(iso::to_text(iso::parse_value(text, type, {}), type, {}) == canonical);
}

TEST_CASE("bad ISO text is refused, and quoted") {
    const auto [type, text] = GENERATE(table<Type, std::string>({
        {Type::Integer, ""},
        {Type::Integer, "1.5"},
        {Type::Integer, "9223372036854775808"},
        {Type::Number, "."},
        {Type::Number, "--1"},
        {Type::Number, "1e999"},
        {Type::BigNumber, "1e999999999"},
        {Type::Boolean, "on"},
        {Type::Date, ""},
        {Type::Date, "2023-02-29"},
        {Type::Date, "24-01-01"},
        {Type::Date, "2024-01-01T25:00"},
        {Type::Date, "2024-01-01 x"},
    }));
    CHECK_THROWS_WITH(iso::parse_value(text, type, {}), Contains("'" + text + "'"));
}
