// What a Zone holds, for loops that look up an offset for every row.
#pragma once

#include "engine/value/civil.hpp"

#include <functional>
#include <vector>

namespace lather {

struct Zone::Rules {
    struct Period {
        std::int64_t end = 0; ///< the first second that is not in it
        int offset = 0;
        bool daylight = false;
    };

    /// 1900-01-01. As in Java, earlier times have the zone's present standard offset.
    static constexpr std::int64_t table_start = -2'208'988'800;
    /// 2100-01-01.
    static constexpr std::int64_t table_end = 4'102'444'800;
    static constexpr int bucket_bits = 22;

    std::string name;
    int standard_offset = 0;
    /// Empty if the offset never changes.
    std::vector<Period> periods;
    /// For each 48 days of the table, the period in which they begin.
    std::vector<std::uint16_t> buckets;
    std::function<Period(std::int64_t second)> after_table;

    Period period_at(std::int64_t second) const {
        if (periods.empty() || second < table_start) {
            return {table_start, standard_offset};
        }
        if (second >= table_end) {
            return after_table(second);
        }
        const Period* period = &periods[buckets[(second - table_start) >> bucket_bits]];
        while (second >= period->end) {
            ++period;
        }
        return *period;
    }

    /// When the wall clock shows `second`, counted from 1970. As in Java, a time that happens twice is the later one,
    /// and a time that is skipped moves forward.
    Instant from_wall(std::int64_t second, int nanos) const {
        int offset = standard_offset;
        int skipped = 0;
        if (!periods.empty()) {
            const Period before = period_at(second - seconds_per_day);
            offset = before.offset;
            if (before.end <= second + seconds_per_day) {
                const int after = period_at(second + seconds_per_day).offset;
                if (period_at(second - after).offset == after) {
                    offset = after;
                } else {
                    skipped = period_at(second - offset).offset - offset;
                }
            }
        }
        return {(second - offset) * 1000 + nanos / nanos_per_milli, nanos % nanos_per_milli, skipped};
    }
};

} // namespace lather
