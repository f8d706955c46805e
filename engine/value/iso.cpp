#include "engine/value/iso.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/digits.hpp"
#include "engine/value/reform.hpp"
#include "engine/value/zone_rules.hpp"

#include <fmt/core.h>

#include <charconv>

namespace lather::iso {
namespace {

constexpr int nano_digits = 9;

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
    throw ValueError(fmt::format("{} is not {}", in_quotes(text), expected));
}

std::string_view without_blanks(std::string_view text) {
    return !text.empty() && text.front() > ' ' && text.back() > ' ' ? text : trimmed(text);
}

/// Reads an instant from left to right. A mismatch is remembered rather than thrown, to keep the path straight.
class InstantReader {
public:
    explicit InstantReader(std::string_view text) : next_(text.begin()), end_(text.end()) {}

    std::optional<Instant> read(const Zone& zone) {
        std::int64_t second = 0;
        const bool time_only = end_ - next_ > 2 && next_[2] == ':';
        if (!time_only) {
            second = read_date() * seconds_per_day;
        }
        if (time_only || take('T') || (end_ - next_ > 1 && is_digit(next_[1]) && take(' ')) || take('t')) {
            second += read_time();
        }
        const bool early = second < reform::first_day * seconds_per_day;
        if (next_ == end_ && valid_) {
            return early ? reform::early_instant(second, nanos_, zone) : zone.rules().from_wall(second, nanos_);
        }
        Instant instant = early ? reform::early_instant(second, nanos_, Zone())
                                : Instant{second * 1000 + nanos_ / nanos_per_milli, nanos_ % nanos_per_milli};
        instant.millis -= read_offset() * std::int64_t{1000};
        return valid_ && next_ == end_ ? std::optional(instant) : std::nullopt;
    }

private:
    bool take(char expected) {
        const bool found = next_ != end_ && *next_ == expected;
        next_ += found ? 1 : 0;
        return found;
    }

    int two_digits(int least, int most) {
        if (end_ - next_ < 2 || !is_digit(next_[0]) || !is_digit(next_[1])) {
            valid_ = false;
            return least;
        }
        const int number = (next_[0] - '0') * 10 + (next_[1] - '0');
        next_ += 2;
        valid_ &= number >= least && number <= most;
        return number;
    }

    std::int64_t read_date() {
        const bool negative = take('-');
        std::uint64_t digits = 0;
        const char* const start =
            std::exchange(next_, read_digits(next_, next_ + std::min<std::ptrdiff_t>(8, end_ - next_), digits));
        const int year = static_cast<int>(digits) * (negative ? -1 : 1);
        valid_ &= next_ - start >= 4 && take('-');
        const int month = two_digits(1, 12);
        valid_ &= take('-');
        const int day = two_digits(1, 31);
        valid_ &= day <= 28 || day <= days_in_month(month, is_leap_year(year));
        return days_from_date(year, month, day);
    }

    std::int64_t read_time() {
        int second = two_digits(0, 24) * 3600;
        valid_ &= take(':');
        second += two_digits(0, 59) * 60;
        if (take(':')) {
            second += two_digits(0, 59);
            if (take('.') || take(',')) {
                read_fraction();
            }
        }
        valid_ &= second < seconds_per_day || (second == seconds_per_day && nanos_ == 0);
        return second;
    }

    void read_fraction() {
        std::uint64_t digits = 0;
        const char* const start = std::exchange(
            next_, read_digits(next_, next_ + std::min<std::ptrdiff_t>(nano_digits, end_ - next_), digits));
        valid_ &= next_ != start;
        nanos_ = static_cast<int>(digits * powers_of_ten[nano_digits - (next_ - start)]);
        next_ = read_digits(next_, end_, digits);
    }

    int read_offset() {
        take(' ');
        if (take('Z') || take('z')) {
            return 0;
        }
        const bool west = take('-');
        valid_ &= west || take('+');
        int offset = two_digits(0, 23) * 3600;
        // PostgreSQL leaves the minutes out, and gives old local times with seconds.
        for (int unit = 60; unit > 0 && next_ != end_; unit /= 60) {
            take(':');
            offset += two_digits(0, 59) * unit;
        }
        return west ? -offset : offset;
    }

    const char* next_;
    const char* end_;
    int nanos_ = 0;
    bool valid_ = true;
};

char* write_date(char* out, const CivilTime& time) {
    *out = '-';
    const std::uint64_t year = magnitude_of(time.year);
    out = write_digits(out + (time.year < 0 ? 1 : 0), year, year < 10'000 ? 4 : count_digits(year));
    *out = '-';
    out = write_two_digits(out + 1, time.month);
    *out = '-';
    return write_two_digits(out + 1, time.day);
}

char* write_time(char* out, const CivilTime& time) {
    out = write_two_digits(out, time.hour);
    *out = ':';
    out = write_two_digits(out + 1, time.minute);
    *out = ':';
    out = write_two_digits(out + 1, time.second);
    if (time.nanos == 0) {
        return out;
    }
    *out = '.';
    write_digits(out + 1, time.nanos, nano_digits);
    return out + 1 + (time.nanos % nanos_per_milli == 0 ? 3 : time.nanos % 1000 == 0 ? 6 : nano_digits);
}

/// `write(out)` gives the end of what it wrote, which is at most 48 bytes.
template <class Write> void append_written(std::string& text, Write write) {
    std::array<char, 48 + write_slack> buffer;
    text.append(buffer.data(), static_cast<std::size_t>(write(buffer.data()) - buffer.data()));
}

} // namespace

std::int64_t parse_integer(std::string_view text) {
    const std::string_view number = without_blanks(text);
    const bool negative = number.starts_with('-');
    if (PlainDigits plain; read_plain(number.substr(negative ? 1 : 0), '.', plain) && plain.scale < 0) {
        return static_cast<std::int64_t>(negative ? 0 - plain.unscaled : plain.unscaled);
    }
    const auto decimal = Decimal::parse(number);
    const auto integer = decimal ? exact_integer(*decimal) : std::nullopt;
    if (!integer) {
        refuse(text, "a whole number that fits 64 bits");
    }
    return *integer;
}

double parse_number(std::string_view text) {
    std::string_view number = without_blanks(text);
    const bool negative = number.starts_with('-');
    number.remove_prefix(negative || number.starts_with('+') ? 1 : 0);
    double magnitude = 0;
    if (PlainDigits plain; read_plain(number, '.', plain)) {
        magnitude = to_double(plain);
    } else {
        const auto [end, error] = std::from_chars(number.begin(), number.end(), magnitude);
        if (error != std::errc() || end != number.end() || number.starts_with('-')) {
            refuse(text, error == std::errc::result_out_of_range ? "within the range of a Number" : "a number");
        }
    }
    return negative ? -magnitude : magnitude;
}

Decimal parse_decimal(std::string_view text) {
    auto number = Decimal::parse(without_blanks(text));
    if (!number) {
        refuse(text, fmt::format("a decimal number of at most {} digits", decimal_digit_limit));
    }
    return std::move(*number);
}

bool parse_boolean(std::string_view text) {
    const std::string_view word = without_blanks(text);
    if (word == "true" || word == "1" || word == "t") {
        return true;
    }
    if (word == "false" || word == "0" || word == "f") {
        return false;
    }
    const std::string lower = ascii_lower(word);
    if (lower == word) {
        refuse(text, "true or false");
    }
    return parse_boolean(lower);
}

Instant parse_instant(std::string_view text, const Zone& zone) {
    const auto instant = InstantReader(without_blanks(text)).read(zone);
    if (!instant) {
        refuse(text, "a valid date or time, spelled like 2024-01-31 or 2024-01-31T10:20:30");
    }
    return *instant;
}

Value parse_value(std::string_view text, Type type, const Zone& zone) {
    switch (type) {
    case Type::None:
        return {};
    case Type::Integer:
        return parse_integer(text);
    case Type::Number:
        return parse_number(text);
    case Type::BigNumber:
        return parse_decimal(text);
    case Type::Boolean:
        return parse_boolean(text);
    case Type::Date: {
        Instant instant = parse_instant(text, zone);
        instant.nanos = 0;
        return instant;
    }
    case Type::Timestamp:
        return parse_instant(text, zone);
    case Type::Binary:
        return from_base64(text);
    default:
        return std::string(text);
    }
}

void append_integer(std::string& text, std::int64_t number) {
    append_written(text, [number](char* out) { return write_integer(out, number); });
}

void append_number(std::string& text, double number) {
    if (!std::isfinite(number)) {
        text += std::isnan(number) ? "NaN" : number < 0 ? "-INF" : "INF";
        return;
    }
    append_written(text, [magnitude = std::abs(number), negative = std::signbit(number)](char* out) {
        *out = '-';
        out += negative ? 1 : 0;
        constexpr int scale = 6;
        std::uint64_t digits = 0;
        if (!has_short_digits(magnitude, scale, digits)) {
            const bool plain = magnitude >= 1e-7 && magnitude < 1e16;
            return std::to_chars(out, out + 40, magnitude,
                                 plain ? std::chars_format::fixed : std::chars_format::scientific)
                .ptr;
        }
        out = write_digits(out, digits / powers_of_ten[scale]);
        *out = '.';
        const int size = write_fraction(out + 1, digits % powers_of_ten[scale], scale);
        return size == 0 ? out : out + 1 + size;
    });
}

void append_date(std::string& text, const CivilTime& time) {
    append_written(text, [&](char* out) { return write_date(out, time); });
}

void append_time(std::string& text, const CivilTime& time) {
    append_written(text, [&](char* out) { return write_time(out, time); });
}

void append_date_time(std::string& text, const CivilTime& time, char separator) {
    append_written(text, [&](char* out) {
        out = write_date(out, time);
        *out = separator;
        return write_time(out + 1, time);
    });
}

std::string to_text(const Value& value, Type type, const Zone& zone) {
    std::string text;
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        append_integer(text, *integer);
    } else if (const auto* number = std::get_if<double>(&value)) {
        append_number(text, *number);
    } else if (const auto* decimal = std::get_if<Decimal>(&value)) {
        decimal->append_to(text);
    } else if (const auto* flag = std::get_if<bool>(&value)) {
        text = *flag ? "true" : "false";
    } else if (const auto* bytes = std::get_if<std::string>(&value)) {
        text = type == Type::Binary ? to_base64(*bytes) : *bytes;
    } else if (const auto* instant = std::get_if<Instant>(&value)) {
        const CivilTime time = zone.to_civil(*instant);
        if (type == Type::Date && second_of_day(time) == 0 && time.nanos == 0) {
            append_date(text, time);
        } else {
            append_date_time(text, time);
        }
    }
    return text;
}

} // namespace lather::iso
