#pragma once

#include "engine/value/date_pattern.hpp"
#include "engine/value/digits.hpp"
#include "engine/value/zone_rules.hpp"

namespace lather {

/// A mask such as yyyy-MM-dd HH:mm:ss, whose digits all have fixed places, in the years 1583 to 9999.
/// It reads and writes those in straight-line code, and declines all else.
class DateLayout {
public:
    explicit DateLayout(const DatePattern& pattern);

    /// The room that write needs.
    static constexpr std::size_t room = 48;

    /// Gives the end of the text, or null.
    char* write(char* out, Instant instant) const {
        const std::int64_t utc = floor_divide(instant.millis, 1000);
        const std::int64_t wall = utc + zone_.rules().period_at(utc).offset - instant.skipped;
        const auto since_first = static_cast<std::uint64_t>(wall - first_day * seconds_per_day);
        if (size_ == 0 || since_first >= (end_day - first_day) * seconds_per_day) {
            return nullptr;
        }
        const Places at = places_;
        std::memcpy(out, text_.data(), text_.size());
        CivilTime time = date_from_days(static_cast<std::int64_t>(since_first / seconds_per_day) + first_day);
        write_two_digits(out + at.year, static_cast<unsigned>(time.year) / 100);
        write_two_digits(out + at.year + 2, static_cast<unsigned>(time.year) % 100);
        write_two_digits(out + at.month, time.month);
        write_two_digits(out + at.day, time.day);
        if (has_time_) {
            set_second_of_day(time, since_first % seconds_per_day);
            write_two_digits(out + at.hour, time.hour);
            write_two_digits(out + at.minute, time.minute);
            write_two_digits(out + at.second, time.second);
        }
        if (fraction_size_ > 0) {
            const auto millis = static_cast<unsigned>(instant.millis - utc * 1000);
            out[at.fraction] = static_cast<char>('0' + millis / 100);
            write_two_digits(out + at.fraction + 1, millis % 100);
            if (fraction_size_ > 3) {
                write_digits(out + at.fraction + 3, instant.nanos, 6);
            }
        }
        return out + size_;
    }

    bool read(std::string_view text, Instant& instant) const {
        if (!readable_ || text.size() != size_ || !matches(text.data())) {
            return false;
        }
        const auto pair = [&text](std::size_t at) { return text[at] * 10 + text[at + 1] - '0' * 11; };
        const auto pair_or = [&](std::size_t at, int otherwise) { return at == absent ? otherwise : pair(at); };
        CivilTime time{pair(places_.year) * 100 + pair(places_.year + 2), pair(places_.month), pair_or(places_.day, 1)};
        if (has_time_) {
            time.hour = pair_or(places_.hour, 0);
            time.minute = pair_or(places_.minute, 0);
            time.second = pair_or(places_.second, 0);
        }
        if (fraction_size_ > 0) {
            std::uint64_t digits = 0;
            read_digits(&text[places_.fraction], text.data() + places_.fraction + fraction_size_, digits);
            time.nanos = static_cast<int>(digits * powers_of_ten[DatePattern::fraction_digits - fraction_size_]);
        }
        if (time.year < first_year || time.month < 1 || time.month > 12 || time.day < 1 || time.hour > 23 ||
            time.minute > 59 || time.second > 59 ||
            (time.day > common_month_days[time.month] &&
             (time.month != 2 || time.day > 29 || !is_leap_year(time.year)))) {
            return false;
        }
        const std::int64_t day = days_from_date(time.year, time.month, time.day);
        instant = zone_.rules().from_wall(day * seconds_per_day + second_of_day(time), time.nanos);
        return instant.skipped == 0;
    }

private:
    static constexpr int first_year = 1583;
    static constexpr std::int64_t first_day = days_from_date(first_year, 1, 1);
    static constexpr std::int64_t end_day = days_from_date(10'000, 1, 1);
    static constexpr std::array<int, 13> common_month_days = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    static constexpr std::size_t longest = 32;
    /// What the mask lacks is written past the end of the text, which saves a branch.
    static constexpr std::uint8_t absent = longest;

    struct Places {
        std::uint8_t year = absent;
        std::uint8_t month = absent;
        std::uint8_t day = absent;
        std::uint8_t hour = absent;
        std::uint8_t minute = absent;
        std::uint8_t second = absent;
        std::uint8_t fraction = absent;
    };

    /// Whether digits and literals are in their places, eight bytes at a time.
    bool matches(const char* text) const {
        const auto misfits = [&](std::size_t at) {
            const auto distance = load_unaligned<std::uint64_t>(text + at) ^ load_unaligned<std::uint64_t>(&text_[at]);
            return (distance + load_unaligned<std::uint64_t>(&headroom_[at])) | distance;
        };
        std::uint64_t found = misfits(size_ - 8);
        for (std::size_t at = 0; at + 8 < size_; at += 8) {
            found |= misfits(at);
        }
        return (found & each_byte(0x80)) == 0;
    }

    std::uint8_t* place_of(const DatePattern::Part& part);

    Zone zone_;
    std::array<char, longest> text_{};     ///< with 0 for each digit
    std::array<char, longest> headroom_{}; ///< what takes a byte that is too far from text_'s to 0x80
    std::size_t size_ = 0;                 ///< 0 if the mask has no fixed layout
    Places places_;
    int fraction_size_ = 0;
    bool has_time_ = false;
    bool readable_ = false;
};

} // namespace lather
