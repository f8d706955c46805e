#pragma once

#include "engine/value/date_pattern.hpp"

#include <array>
#include <optional>

namespace lather {

/// What a text said of a date, by mask letter, and how Java's Calendar makes an instant of that.
class DateFields {
public:
    explicit DateFields(const DatePattern& pattern) : pattern_(pattern) {}

    /// Where two letters say the same thing, the later one counts.
    void set(char letter, int value);
    int get(char letter, int otherwise = 0) const { return has(letter) ? values_[slot(letter)] : otherwise; }
    void set_offset(int seconds) { offset_ = seconds; }
    /// The text named the pattern's own zone, in standard or in daylight-saving time.
    void set_own_zone(bool daylight) { daylight_ = daylight; }

    /// Values out of range carry over.
    Instant to_instant() const;
    /// Why `instant` does not show what the text said, or empty if it does.
    std::string_view contradiction(Instant instant) const;

private:
    static std::size_t slot(char letter) { return static_cast<std::size_t>(letter - 'A'); }
    bool has(char letter) const { return order(letter) > 0; }
    int order(char letter) const { return orders_[slot(letter)]; }

    /// Which letter settles the day.
    char day_letter() const;
    std::int64_t day() const;
    std::int64_t hour() const;
    /// What the text gave, unless the zone's own rules apply.
    std::optional<int> offset_at(Instant instant) const;

    const DatePattern& pattern_;
    std::array<int, 'z' - 'A' + 1> values_;
    std::array<std::uint8_t, 'z' - 'A' + 1> orders_{}; ///< 0 for a letter that was not read
    std::uint8_t count_ = 0;
    std::optional<int> offset_;
    std::optional<bool> daylight_;
};

} // namespace lather
