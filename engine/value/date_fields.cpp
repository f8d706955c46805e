#include "engine/value/date_fields.hpp"

#include "engine/value/zone_rules.hpp"

#include <algorithm>

namespace lather {

void DateFields::set(char letter, int value) {
    const std::size_t index = slot(letter == 'u' ? 'E' : letter);
    values_[index] = value;
    count_ += count_ < UINT8_MAX ? 1 : 0;
    orders_[index] = count_;
}

char DateFields::day_letter() const {
    // A week counts when it has a weekday with it, and otherwise only if nothing else names a day.
    const auto rank = [this](char letter) {
        const bool week = letter != 'd' && letter != 'D';
        const int complete = !week ? order(letter) : has(letter) && has('E') ? std::max(order(letter), order('E')) : 0;
        return std::pair(complete, order(letter));
    };
    const char best = *std::ranges::max_element(std::string_view("dDWFw"), {}, rank);
    return has(best) || !has('E') ? best : 'F';
}

std::int64_t DateFields::day() const {
    const WeekRule weeks = pattern_.names.weeks;
    const int weekday = get('E', weeks.first_weekday);
    const auto in_week = [&](std::int64_t first_day, std::int64_t week) {
        return first_week_start(first_day, weeks) + (week - 1) * 7 + floor_modulo(weekday - weeks.first_weekday, 7);
    };
    if (order('Y') > order('y')) {
        return in_week(calendar_day(get('Y'), 1, 1), get('w', 1));
    }
    const int year = get('G', 2) == 2 ? get('y', 1970) : 1 - get('y', 1970);
    switch (day_letter()) {
    case 'D':
        return calendar_day(year, 1, 1) + get('D') - 1;
    case 'w':
        return in_week(calendar_day(year, 1, 1), get('w'));
    case 'W':
        return in_week(calendar_day(year, get('M', 1), 1), get('W'));
    case 'F': {
        const std::int64_t first = calendar_day(year, get('M', 1), 1);
        return first + floor_modulo(weekday - weekday_of(first), 7) + (get('F', 1) - std::int64_t{1}) * 7;
    }
    default:
        return calendar_day(year, get('M', 1), get('d', 1));
    }
}

std::int64_t DateFields::hour() const {
    const char of_day = order('k') > order('H') ? 'k' : 'H';
    const char of_half = order('h') > order('K') ? 'h' : 'K';
    if (has(of_day) && !(has(of_half) && has('a') && std::max(order(of_half), order('a')) > order(of_day))) {
        return of_day == 'k' && get('k') == 24 ? 0 : get(of_day);
    }
    return (of_half == 'h' && get('h') == 12 ? 0 : get(of_half)) + (get('a', 1) - 1) * 12;
}

std::optional<int> DateFields::offset_at(Instant instant) const {
    if (daylight_ && *daylight_ != local_time(instant, pattern_.zone).daylight) {
        return pattern_.own_zone_names[*daylight_ ? 1 : 0].offset;
    }
    return offset_;
}

Instant DateFields::to_instant() const {
    const std::int64_t second =
        day() * seconds_per_day + (hour() * 60 + get('m')) * 60 + get('s') + floor_divide(get('S'), 1000);
    const int nanos =
        static_cast<int>(floor_modulo(get('S'), 1000)) * nanos_per_milli + get(DatePattern::fraction_letter);
    const Instant on_wall = pattern_.zone.rules().from_wall(second, nanos);
    const std::optional<int> offset = offset_at(on_wall);
    return {offset ? (second - *offset) * 1000 + nanos / nanos_per_milli : on_wall.millis, on_wall.nanos};
}

std::string_view DateFields::contradiction(Instant instant) const {
    const std::optional<int> offset = offset_at(instant);
    const LocalTime time = offset ? local_time(instant, *offset) : local_time(instant, pattern_.zone);
    const auto differs = [&](std::string_view some) {
        return std::ranges::any_of(
            some, [&](char letter) { return has(letter) && get(letter) != pattern_.value_of(letter, time); });
    };
    if (differs("aHkKhmsS")) {
        const bool skipped = !offset && pattern_.zone.offset_at({instant.millis - millis_per_day}) < time.offset &&
                             !differs("msS") && hour() >= 0 && hour() + 1 == time.clock.hour;
        return skipped ? "daylight saving skips that time in this zone" : "there is no such time of day";
    }
    // Java lets a week year overrule the month and the day.
    if (differs(order('Y') > order('y') ? "Yw" : "GyMdDwWF")) {
        return "there is no such date";
    }
    return differs("E") ? "the date is on another day of the week" : "";
}

} // namespace lather
