// Functions on columns of Dates or Timestamps, in Java's calendar. Null gives null.
#pragma once

#include "engine/data/faults.hpp"
#include "engine/value/calendar.hpp"

namespace lather {

enum class DatePart {
    Year,
    Quarter,
    Month,
    Week,
    WeekYear,
    DayOfYear,
    DayOfMonth,
    DayOfWeek, ///< from 1 for Sunday
    Hour,
    Minute,
    Second,
};

Column date_part(const Column& dates, DatePart part, const Zone& zone, WeekRule weeks);

enum class TimeUnit { Millisecond, Second, Minute, Hour, Day, Month };

/// Days and months keep the time of day across a change of the clocks; the smaller units are elapsed time.
Column add_to_dates(const Column& dates, const Column& counts, TimeUnit unit, const Zone& zone, Faults& faults);
/// The whole units, up to days, by which the wall clock at `ends` is ahead of that at `starts`.
Column date_difference(const Column& ends, const Column& starts, TimeUnit unit, const Zone& zone, Faults& faults);
/// The days from Monday to Friday among the start and each whole day after it, up to the end. Negative if backwards.
Column working_days(const Column& ends, const Column& starts, const Zone& zone, Faults& faults);
Column without_time(const Column& dates, const Zone& zone);
/// Adds times of day, each read by the mask beside it, or by HH:mm:ss where that is null. An empty one adds nothing.
Column add_times(const Column& dates, const Column& times, const Column& masks, Faults& faults);

} // namespace lather
