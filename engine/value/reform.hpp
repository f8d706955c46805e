// Before 1582-10-15, masks count days in the Julian calendar, as Java does, while databases and XML Schema do not.
// As in JDBC, a date that passes between the two keeps its year, month and day, and its milliseconds give way.
#pragma once

#include "engine/value/civil.hpp"

namespace lather::reform {

inline constexpr std::int64_t first_day = days_from_date(1582, 10, 15);
/// The ten days before it are no dates in Java. Like a daylight-saving gap, they move forward and say so in `skipped`.
inline constexpr int skipped_seconds = 10 * seconds_per_day;

constexpr bool was_skipped(Instant instant) {
    return instant.skipped == skipped_seconds;
}

/// The instant at which `zone` shows the date and time of `second`, which is before `first_day` in the ISO calendar.
Instant early_instant(std::int64_t second, int nanos, const Zone& zone);
/// The milliseconds at which the ISO calendar has this instant's date and time in UTC.
std::int64_t iso_millis(Instant instant);

} // namespace lather::reform
