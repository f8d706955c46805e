#include "engine/job/schedule.hpp"

#include "engine/base/error.hpp"
#include "engine/value/calendar.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {

void Schedule::describe(Spec& spec) {
    spec.choice(
        "schedulerType", kind,
        {{"0", Kind::AtOnce}, {"1", Kind::Interval}, {"2", Kind::Daily}, {"3", Kind::Weekly}, {"4", Kind::Monthly}},
        "When to start: 0 at once, 1 after an interval, 2 daily, 3 weekly, 4 monthly.");
    spec.integer("intervalSeconds", interval_seconds, "The interval's seconds.");
    spec.integer("intervalMinutes", interval_minutes, "The interval's minutes.");
    spec.integer("hour", hour, "The hour of the day.");
    spec.integer("minutes", minute, "The minute of the hour.");
    spec.integer("weekDay", weekday, "The day of the week, from 0 for Sunday.");
    spec.integer("DayOfMonth", day_of_month, "The day of the month.");
}

void Schedule::require_valid() const {
    const auto require = [](bool applies, std::string_view option, int value, int least, int most) {
        if (applies && (value < least || value > most)) {
            throw Error(fmt::format("option {} must be {} to {}, not {}", option, least, most, value));
        }
    };
    require(kind >= Kind::Daily, "hour", hour, 0, 23);
    require(kind >= Kind::Daily, "minutes", minute, 0, 59);
    require(kind == Kind::Weekly, "weekDay", weekday, 0, 6);
    require(kind == Kind::Monthly, "DayOfMonth", day_of_month, 1, 31);
}

Instant Schedule::next_after(Instant now, const Zone& zone) const {
    if (kind < Kind::Daily) {
        return kind == Kind::AtOnce ? now
                                    : add_millis(now, std::int64_t{interval_minutes} * 60 + interval_seconds, 1000);
    }
    const auto is_chosen = [&](std::int64_t day) {
        const int date = calendar_date(day).day;
        const bool ends_month = calendar_date(day + 1).day == 1;
        return kind == Kind::Daily ||
               (kind == Kind::Weekly ? weekday_of(day) % 7 == weekday
                                     : date == day_of_month || (ends_month && date < day_of_month));
    };
    for (std::int64_t day = local_time(now, zone).day;; ++day) {
        if (const Instant time = instant_on(day, {.hour = hour, .minute = minute}, zone);
            is_chosen(day) && time > now) {
            return time;
        }
    }
}

} // namespace lather
