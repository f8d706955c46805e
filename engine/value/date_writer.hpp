#pragma once

#include "engine/value/date_layout.hpp"

namespace lather {

/// Writes dates as Java's SimpleDateFormat does. Safe on any thread.
class DateWriter {
public:
    explicit DateWriter(DatePattern pattern)
        : pattern_(std::move(pattern)), layout_(pattern_), zoneless_(!pattern_.has_any("zZX")) {}

    void append(std::string& text, Instant instant) const;

    /// The room that write_quickly needs.
    static constexpr std::size_t quick_room = DateLayout::room;

    /// The same text as append gives, for usual masks and years. Gives its end, or null for all others.
    char* write_quickly(char* out, Instant instant) const { return layout_.write(out, instant); }

private:
    void append_zone(std::string& text, const DatePattern::Part& part, const LocalTime& time) const;

    DatePattern pattern_;
    DateLayout layout_;
    bool zoneless_;
};

} // namespace lather
