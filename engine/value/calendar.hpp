// Java's calendar, which masks and date arithmetic use: Julian until 1582-10-04, and Gregorian from the day after.
// Days are counted from 1970-01-01, and the year before 1 is 0.
#pragma once

#include "engine/value/civil.hpp"

namespace lather {

/// How a locale counts weeks.
struct WeekRule {
    int first_weekday = 7; ///< from 1 for Monday to 7 for Sunday
    int least_days = 1;    ///< that the first week of a year or month has in it
};

inline constexpr WeekRule iso_weeks = {1, 4};

/// What the wall clock of a zone shows.
struct LocalTime {
    CivilTime clock;
    std::int64_t day = 0;
    int offset = 0;
    bool daylight = false;
};

LocalTime local_time(Instant instant, const Zone& zone);
/// With a fixed offset in seconds.
LocalTime local_time(Instant instant, int offset);
/// The time of day is `clock`'s. A time that daylight saving skips moves forward.
Instant instant_on(std::int64_t day, const CivilTime& clock, const Zone& zone);

/// Months and days out of range carry over.
std::int64_t calendar_day(int year, std::int64_t month, std::int64_t day);
CivilTime calendar_date(std::int64_t day);

/// From 1 for Monday to 7 for Sunday.
constexpr int weekday_of(std::int64_t day) {
    return static_cast<int>(floor_modulo(day + 3, 7)) + 1;
}

int day_of_year(const LocalTime& time);
/// When week 1 starts, of the year or month that starts on `first_day`.
std::int64_t first_week_start(std::int64_t first_day, WeekRule rule);
/// 0 before week 1.
int week_of_month(const LocalTime& time, WeekRule rule);

struct YearWeek {
    int year = 0;
    int week = 0;
};

YearWeek week_of_year(const LocalTime& time, WeekRule rule);

// As Java's Calendar.add. They throw ValueError if the result is out of range.

Instant add_millis(Instant instant, std::int64_t count, std::int64_t unit = 1);
/// Keeps the time of day.
Instant add_days(Instant instant, std::int64_t days, const Zone& zone);
/// Keeps the day too, or takes the last of a shorter month.
Instant add_months(Instant instant, std::int64_t months, const Zone& zone);

Instant start_of_day(Instant instant, const Zone& zone);
/// The present, in whole milliseconds.
Instant current_instant();

} // namespace lather
