#include "engine/value/reform.hpp"

#include "engine/value/calendar.hpp"
#include "engine/value/zone_rules.hpp"

namespace lather::reform {

Instant early_instant(std::int64_t second, int nanos, const Zone& zone) {
    const CivilTime date = date_from_days(floor_divide(second, seconds_per_day));
    const std::int64_t day = calendar_day(date.year, date.month, date.day);
    Instant instant = zone.rules().from_wall(day * seconds_per_day + floor_modulo(second, seconds_per_day), nanos);
    instant.skipped = day >= first_day ? skipped_seconds : 0;
    return instant;
}

std::int64_t iso_millis(Instant instant) {
    if (was_skipped(instant)) {
        return instant.millis - std::int64_t{skipped_seconds} * 1000;
    }
    const std::int64_t day = floor_divide(instant.millis, millis_per_day);
    if (day >= first_day) {
        return instant.millis;
    }
    const CivilTime date = calendar_date(day);
    return instant.millis + (days_from_date(date.year, date.month, date.day) - day) * millis_per_day;
}

} // namespace lather::reform
