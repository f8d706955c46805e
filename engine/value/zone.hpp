#pragma once

#include "engine/value/type.hpp"

#include <memory>
#include <string>
#include <string_view>

namespace lather {

/// What a wall clock shows, in the ISO calendar.
struct CivilTime {
    int year = 1970;
    int month = 1;
    int day = 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int nanos = 0;

    bool operator==(const CivilTime&) const = default;
};

/// A time zone. Cheap to copy, and safe on any thread. The calendar of Java's masks is in calendar.hpp.
class Zone {
public:
    /// UTC.
    Zone();
    /// The zone of TZ, or else of the machine.
    static Zone local();
    /// An IANA name, or one of Java's such as "GMT+08:00". Throws Error for an unknown one.
    static Zone named(std::string_view name);

    const std::string& name() const;
    /// Seconds east of UTC at that instant.
    int offset_at(Instant instant) const;

    /// For zoneless times, as databases and SOAP have them: to_civil(to_instant(time)) is always `time`.
    /// Members out of range carry over.
    Instant to_instant(const CivilTime& time) const;
    CivilTime to_civil(Instant instant) const;

    struct Rules;
    const Rules& rules() const { return *rules_; }

private:
    explicit Zone(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}

    std::shared_ptr<const Rules> rules_;
};

} // namespace lather
