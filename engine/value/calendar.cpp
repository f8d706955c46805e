#include "engine/value/calendar.hpp"

#include "engine/base/error.hpp"
#include "engine/value/reform.hpp"
#include "engine/value/zone_rules.hpp"

#include <fmt/core.h>

#include <chrono>

namespace lather {
namespace {

/// 1 March of the Julian year 0.
constexpr std::int64_t julian_origin = days_from_date(0, 2, 28);
/// About thirty million years, which keeps all arithmetic clear of overflow.
constexpr std::int64_t furthest_millis = 1'000'000'000'000'000'000;

} // namespace

LocalTime local_time(Instant instant, int offset) {
    const std::int64_t second = floor_divide(instant.millis, 1000) + offset;
    const std::int64_t day = floor_divide(second, seconds_per_day);
    LocalTime time{calendar_date(day), day, offset};
    set_second_of_day(time.clock, static_cast<unsigned>(second - day * seconds_per_day));
    time.clock.nanos = static_cast<int>(floor_modulo(instant.millis, 1000)) * nanos_per_milli + instant.nanos;
    return time;
}

LocalTime local_time(Instant instant, const Zone& zone) {
    const Zone::Rules::Period period = zone.rules().period_at(floor_divide(instant.millis, 1000));
    LocalTime time = local_time(instant, period.offset);
    time.daylight = period.daylight;
    return time;
}

Instant instant_on(std::int64_t day, const CivilTime& clock, const Zone& zone) {
    const Instant instant = zone.rules().from_wall(day * seconds_per_day + second_of_day(clock), clock.nanos);
    return {instant.millis, instant.nanos};
}

std::int64_t calendar_day(int year, std::int64_t month, std::int64_t day) {
    year += static_cast<int>(floor_divide(month - 1, 12));
    const int in_year = static_cast<int>(floor_modulo(month - 1, 12)) + 1;
    if (const std::int64_t gregorian = days_from_date(year, in_year, day); gregorian >= reform::first_day) {
        return gregorian;
    }
    const std::int64_t years = year - (in_year <= 2 ? 1 : 0);
    return julian_origin + floor_divide(years * 1461, 4) + march_year::days_before(in_year) + day - 1;
}

CivilTime calendar_date(std::int64_t day) {
    if (day >= reform::first_day) {
        return date_from_days(day);
    }
    const std::int64_t quarters = 4 * (day - julian_origin) + 3;
    return march_year::date(floor_divide(quarters, 1461), static_cast<unsigned>(floor_modulo(quarters, 1461) / 4));
}

int day_of_year(const LocalTime& time) {
    return static_cast<int>(time.day - calendar_day(time.clock.year, 1, 1)) + 1;
}

std::int64_t first_week_start(std::int64_t first_day, WeekRule rule) {
    const std::int64_t days_before = floor_modulo(weekday_of(first_day) - rule.first_weekday, 7);
    return first_day - days_before + (7 - days_before < rule.least_days ? 7 : 0);
}

int week_of_month(const LocalTime& time, WeekRule rule) {
    const std::int64_t start = first_week_start(calendar_day(time.clock.year, time.clock.month, 1), rule);
    return static_cast<int>(floor_divide(time.day - start, 7)) + 1;
}

YearWeek week_of_year(const LocalTime& time, WeekRule rule) {
    for (int year = time.clock.year + 1;; --year) {
        if (const std::int64_t start = first_week_start(calendar_day(year, 1, 1), rule); start <= time.day) {
            return {year, static_cast<int>((time.day - start) / 7) + 1};
        }
    }
}

Instant add_millis(Instant instant, std::int64_t count, std::int64_t unit) {
    std::int64_t millis = 0;
    if (__builtin_mul_overflow(count, unit, &millis) || __builtin_add_overflow(millis, instant.millis, &millis) ||
        millis > furthest_millis || millis < -furthest_millis) {
        throw ValueError(fmt::format("adding {} takes the date out of range", count));
    }
    return {millis, instant.nanos};
}

Instant add_days(Instant instant, std::int64_t days, const Zone& zone) {
    const Instant moved = add_millis(instant, days, millis_per_day);
    const int offset = zone.offset_at(instant);
    const int change = zone.offset_at(moved) - offset;
    if (change == 0) {
        return moved;
    }
    // Where midnight is skipped, putting the clock right would land on the day before.
    const Instant corrected = add_millis(moved, -change, 1000);
    return local_time(corrected, zone).day == local_time(moved, offset).day ? corrected : moved;
}

Instant add_months(Instant instant, std::int64_t months, const Zone& zone) {
    add_millis(instant, months, 31 * millis_per_day);
    const CivilTime clock = local_time(instant, zone).clock;
    const std::int64_t month = clock.month + months;
    const std::int64_t last = calendar_day(clock.year, month + 1, 1) - 1;
    return instant_on(std::min(calendar_day(clock.year, month, clock.day), last), clock, zone);
}

Instant start_of_day(Instant instant, const Zone& zone) {
    return instant_on(local_time(instant, zone).day, {}, zone);
}

Instant current_instant() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return {std::chrono::duration_cast<std::chrono::milliseconds>(now).count()};
}

} // namespace lather
