#pragma once

#include "engine/step/spec.hpp"
#include "engine/value/zone.hpp"

namespace lather {

/// When a job's start entry lets it begin.
struct Schedule {
    enum class Kind { AtOnce, Interval, Daily, Weekly, Monthly };

    Kind kind = Kind::AtOnce;
    int interval_seconds = 0;
    int interval_minutes = 0;
    int hour = 0;
    int minute = 0;
    int weekday = 0; ///< from 0 for Sunday
    int day_of_month = 1;

    void describe(Spec& spec);
    /// Throws Error.
    void require_valid() const;
    Instant next_after(Instant now, const Zone& zone) const;
};

} // namespace lather
