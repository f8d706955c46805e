#include "engine/function/dates.hpp"

#include "engine/data/map_values.hpp"
#include "engine/function/nulls.hpp"
#include "engine/value/date_reader.hpp"

namespace lather {
namespace {

using Integer = std::int64_t;

Integer millis_in(TimeUnit unit) {
    constexpr std::array<Integer, 5> millis = {1, 1000, 60'000, 3'600'000, millis_per_day};
    return millis.at(static_cast<std::size_t>(unit));
}

Integer part_of(const LocalTime& time, DatePart part, WeekRule weeks) {
    switch (part) {
    case DatePart::Year:
        return time.clock.year;
    case DatePart::Quarter:
        return (time.clock.month + 2) / 3;
    case DatePart::Month:
        return time.clock.month;
    case DatePart::Week:
        return week_of_year(time, weeks).week;
    case DatePart::WeekYear:
        return week_of_year(time, weeks).year;
    case DatePart::DayOfYear:
        return day_of_year(time);
    case DatePart::DayOfMonth:
        return time.clock.day;
    case DatePart::DayOfWeek:
        return weekday_of(time.day) % 7 + 1;
    case DatePart::Hour:
        return time.clock.hour;
    case DatePart::Minute:
        return time.clock.minute;
    case DatePart::Second:
        break;
    }
    return time.clock.second;
}

Integer wall_difference(Instant end, Instant start, const Zone& zone) {
    const Int128 millis = Int128{end.millis} - start.millis + (zone.offset_at(end) - zone.offset_at(start)) * 1000;
    if (millis != static_cast<Integer>(millis)) {
        throw ValueError("the dates are too far apart for an Integer");
    }
    return static_cast<Integer>(millis);
}

/// Counted from a Monday long ago.
Integer working_days_before(Integer day) {
    return floor_divide(day + 3, 7) * 5 + std::min(weekday_of(day) - 1, 5);
}

} // namespace

Column date_part(const Column& dates, DatePart part, const Zone& zone, WeekRule weeks) {
    Faults none;
    return map_values<Instant>(
        Type::Integer, none, [&](Instant date) { return part_of(local_time(date, zone), part, weeks); }, dates);
}

Column add_to_dates(const Column& dates, const Column& counts, TimeUnit unit, const Zone& zone, Faults& faults) {
    const auto add = [&](Instant date, Integer count) {
        if (unit == TimeUnit::Month) {
            return add_months(date, count, zone);
        }
        return unit == TimeUnit::Day ? add_days(date, count, zone) : add_millis(date, count, millis_in(unit));
    };
    return map_values<Instant, Integer>(dates.type(), faults, add, dates, counts);
}

Column date_difference(const Column& ends, const Column& starts, TimeUnit unit, const Zone& zone, Faults& faults) {
    const auto difference = [&zone, millis = millis_in(unit)](Instant end, Instant start) {
        return wall_difference(end, start, zone) / millis;
    };
    return map_values<Instant, Instant>(Type::Integer, faults, difference, ends, starts);
}

Column working_days(const Column& ends, const Column& starts, const Zone& zone, Faults& faults) {
    const auto count = [&](Instant end, Instant start) {
        const auto [earlier, later] = std::minmax(end, start);
        const Integer first = local_time(earlier, zone).day;
        const Integer last = first + wall_difference(later, earlier, zone) / millis_per_day;
        return (working_days_before(last + 1) - working_days_before(first)) * (end < start ? -1 : 1);
    };
    return map_values<Instant, Instant>(Type::Integer, faults, count, ends, starts);
}

Column without_time(const Column& dates, const Zone& zone) {
    Faults none;
    return map_values<Instant>(
        dates.type(), none, [&](Instant date) { return start_of_day(date, zone); }, dates);
}

Column add_times(const Column& dates, const Column& times, const Column& masks, Faults& faults) {
    std::optional<DateReader> reader;
    std::string_view reader_mask;
    const auto add = [&](Instant date, std::string_view time, std::string_view mask) {
        if (time.empty()) {
            return date;
        }
        if (!reader || mask != reader_mask) {
            try {
                reader.emplace(DatePattern(mask.empty() ? "HH:mm:ss" : mask, Type::Date, {}, {}));
            } catch (const Error& error) {
                throw ValueError(error.what());
            }
            reader_mask = mask;
        }
        Instant since_midnight;
        reader->read(time, since_midnight);
        return add_millis(date, since_midnight.millis);
    };
    const Column empty = Column::repeated(Type::String, std::string(), 1);
    return map_values<Instant, std::string_view, std::string_view>(
        dates.type(), faults, add, dates, first_not_null(times, empty), first_not_null(masks, empty));
}

} // namespace lather
