#pragma once

#include "engine/value/decimal_math.hpp"
#include "engine/value/digits.hpp"
#include "engine/value/number_pattern.hpp"

#include <algorithm>

namespace lather {

/// Writes numbers as Java's DecimalFormat does. Safe on any thread.
class NumberWriter {
public:
    explicit NumberWriter(NumberPattern pattern);

    void append(std::string& text, std::int64_t number) const { append(text, Decimal(number)); }
    void append(std::string& text, double number) const;
    void append(std::string& text, const Decimal& number) const;

    /// The room that write_quickly needs.
    static constexpr std::size_t quick_room = 96;

    /// The same text as append gives, for usual masks and values. Gives its end, or null for all others.
    char* write_quickly(char* out, std::int64_t number) const {
        if (digits_only_) {
            return write_integer(out, number);
        }
        return quick_ ? write_parts(out, number < 0, magnitude_of(number), 0, 0) : nullptr;
    }

    char* write_quickly(char* out, double number) const {
        const double magnitude = std::abs(number);
        if (!quick_ || !(magnitude < double_powers_of_ten[double_digits])) {
            return nullptr;
        }
        auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(magnitude));
        const int scale = std::min(pattern_.most_fraction, double_digits - count_digits(whole));
        std::uint64_t unscaled = 0;
        if (scale == pattern_.most_fraction) {
            unscaled = nearest_multiple(magnitude, double_powers_of_ten[scale]);
        } else if (!has_short_digits(magnitude, scale, unscaled)) {
            return write_long_digits(out, number);
        }
        std::uint64_t fraction = unscaled - whole * powers_of_ten[scale];
        if (fraction == powers_of_ten[scale]) {
            fraction = 0;
            ++whole;
        }
        return write_parts(out, std::signbit(number), whole, fraction, scale);
    }

    char* write_quickly(char* out, const Decimal& number) const {
        if (quick_ && number.scale() > pattern_.most_fraction) {
            return write_decimal(out, number.sign() < 0, rescaled(number, pattern_.most_fraction, Rounding::HalfEven));
        }
        return quick_ ? write_decimal(out, number.unscaled() < 0, number) : nullptr;
    }

private:
    /// Up to eight bytes, which one store writes.
    struct ShortText {
        std::array<char, 8> bytes{};
        std::size_t size = 0;

        char* write(char* out) const {
            std::memcpy(out, bytes.data(), bytes.size());
            return out + size;
        }
    };

    /// The exact product, rounded half to even. It is below 10^15.
    static std::uint64_t nearest_multiple(double magnitude, double factor) {
        const double product = magnitude * factor;
        double nearest = (product + 0x1p52) - 0x1p52;
        if (std::abs(product - nearest) == 0.5) {
            // The multiplication may itself have rounded onto the tie.
            const double error = std::fma(magnitude, factor, -product);
            nearest = error == 0 ? nearest : product + std::copysign(0.5, error);
        }
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(nearest));
    }

    char* write_whole(char* out, std::uint64_t whole) const {
        const int count = std::max(count_digits(whole), pattern_.least_whole);
        if (pattern_.group_size == 0 || count <= 3) {
            return write_digits(out, whole, count);
        }
        char* const end = out + count + (count - 1) / 3;
        char* next = end;
        for (; next - out > 3; next -= 4, whole /= 1000) {
            next[-4] = pattern_.group[0];
            next[-3] = static_cast<char>('0' + whole % 1000 / 100);
            write_two_digits(next - 2, whole % 100);
        }
        for (; next != out; whole /= 10) {
            *--next = static_cast<char>('0' + whole % 10);
        }
        return end;
    }

    char* write_parts(char* out, bool negative, std::uint64_t whole, std::uint64_t fraction, int scale) const {
        out = prefixes_[negative ? 1 : 0].write(out);
        const bool shows_fraction = fraction != 0 || pattern_.least_fraction > 0;
        if (pattern_.least_whole > 0 || whole != 0 || !shows_fraction) {
            out = write_whole(out, whole);
        }
        if (shows_fraction || pattern_.always_point) {
            *out++ = pattern_.point[0];
            out += std::max(write_fraction(out, fraction, scale), pattern_.least_fraction);
        }
        return suffixes_[negative ? 1 : 0].write(out);
    }

    /// For a number that needs no rounding.
    char* write_decimal(char* out, bool negative, const Decimal& number) const {
        const auto unscaled = static_cast<std::int64_t>(number.unscaled());
        const int scale = number.scale();
        if (number.wide() || unscaled != number.unscaled() || scale < 0 || scale > most_fraction_digits) {
            return nullptr;
        }
        const std::uint64_t digits = magnitude_of(unscaled);
        return write_parts(out, negative, digits / powers_of_ten[scale], digits % powers_of_ten[scale], scale);
    }

    char* write_long_digits(char* out, double number) const;
    /// The digits after the point that `magnitude` is rounded to.
    int scale_for(const Decimal& magnitude) const;
    void append_rounded(std::string& text, bool negative, const Decimal& magnitude) const;

    NumberPattern pattern_;
    bool quick_ = false;
    bool digits_only_ = false; ///< an Integer is its digits, after a minus or nothing
    std::array<ShortText, 2> prefixes_;
    std::array<ShortText, 2> suffixes_;
};

} // namespace lather
