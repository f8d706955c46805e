#include "engine/job/schedule.hpp"

#include "engine/base/error.hpp"
#include "engine/value/iso.hpp"

#include <catch2/catch.hpp>

namespace lather {
namespace {

using Kind = Schedule::Kind;

bool comes_at(const Schedule& schedule, std::string_view now, std::string_view expected) {
    const Zone zone = Zone::named("Europe/Berlin");
    return schedule.next_after(iso::parse_instant(now, zone), zone) == iso::parse_instant(expected, zone);
}

TEST_CASE("a daily time is today's if it is still to come") {
    const Schedule noon{.kind = Kind::Daily, .hour = 12, .minute = 30};
    CHECK(comes_at(noon, "2024-01-31T12:29:59", "2024-01-31T12:30:00"));
    CHECK(comes_at(noon, "2024-01-31T12:30:00", "2024-02-01T12:30:00"));
}

TEST_CASE("a time that daylight saving skips or repeats comes once") {
    const Schedule night{.kind = Kind::Daily, .hour = 2, .minute = 30};
    CHECK(comes_at(night, "2024-03-31T00:00:00", "2024-03-31T03:30:00"));
    CHECK(comes_at(night, "2024-10-27T02:30:01", "2024-10-28T02:30:00"));
}

TEST_CASE("weekdays count from Sunday") {
    CHECK(comes_at({.kind = Kind::Weekly, .weekday = 0}, "2024-01-31T10:00:00", "2024-02-04T00:00:00"));
    CHECK(comes_at({.kind = Kind::Weekly, .weekday = 3}, "2024-01-31T10:00:00", "2024-02-07T00:00:00"));
}

TEST_CASE("a month that lacks the day takes its last") {
    CHECK(comes_at({.kind = Kind::Monthly, .day_of_month = 31}, "2024-01-31T10:00:00", "2024-02-29T00:00:00"));
}

TEST_CASE("only the options that count must be in range") {
    CHECK_THROWS_AS((Schedule{.kind = Kind::Weekly, .weekday = 7}.require_valid()), Error);
    CHECK_NOTHROW(Schedule{.kind = Kind::Daily, .day_of_month = 0}.require_valid());
}

} // namespace
} // namespace lather
