#include "engine/value/decimal_math.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/decimal_wide.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

/// Whether an inexact quotient moves away from zero. `half` compares what was cut off with one half.
bool rounds_away(Rounding rounding, bool negative, bool odd, int half) {
    switch (rounding) {
    case Rounding::Up:
        return true;
    case Rounding::Down:
        return false;
    case Rounding::Ceiling:
        return !negative;
    case Rounding::Floor:
        return negative;
    case Rounding::HalfUp:
        return half >= 0;
    case Rounding::HalfDown:
        return half > 0;
    case Rounding::HalfEven:
        return half > 0 || (half == 0 && odd);
    case Rounding::HalfCeiling:
        return half > 0 || (half == 0 && !negative);
    case Rounding::Unnecessary:
        break;
    }
    throw ValueError("the value has more digits than may be kept, and rounding is not allowed");
}

template <class Integer> Integer rounded_quotient(Integer dividend, Integer divisor, Rounding rounding) {
    const bool negative = (dividend < 0) != (divisor < 0);
    dividend = dividend < 0 ? -dividend : dividend;
    divisor = divisor < 0 ? -divisor : divisor;
    Integer quotient = dividend / divisor;
    if (const Integer rest = dividend - quotient * divisor; rest != 0) {
        const Integer lack = divisor - rest;
        quotient += rounds_away(rounding, negative, (quotient & 1) != 0, (rest > lack) - (rest < lack)) ? 1 : 0;
    }
    return negative ? -quotient : quotient;
}

/// Drops trailing zeros, but only down to `scale`.
Decimal shortened_towards(const Decimal& number, int scale) {
    const Decimal shortest = number.normalised();
    return shortest.scale() >= scale && number.sign() != 0 ? shortest : rescaled(shortest, scale, Rounding::Down);
}

/// The power of ten of the first digit, plus one.
int whole_digits(const Decimal& number) {
    return number.precision() - number.scale();
}

std::optional<std::int64_t> fitting_integer(const Decimal& whole) {
    const auto word = static_cast<std::int64_t>(whole.unscaled());
    return !whole.wide() && word == whole.unscaled() ? std::optional(word) : std::nullopt;
}

[[noreturn]] void refuse_integer(const std::string& number) {
    throw ValueError(fmt::format("{} does not fit an Integer's 64 bits", in_quotes(number)));
}

} // namespace

Decimal divide_to_scale(const Decimal& dividend, const Decimal& divisor, int scale, Rounding rounding) {
    if (divisor.sign() == 0) {
        throw ValueError("division by zero");
    }
    const std::int64_t top_scale = std::max<std::int64_t>(dividend.scale(), std::int64_t{scale} + divisor.scale());
    Int128 top = 0;
    Int128 bottom = 0;
    if (narrow_digits_at(dividend, top_scale, top) && narrow_digits_at(divisor, top_scale - scale, bottom)) {
        return make_decimal(rounded_quotient(top, bottom, rounding), scale);
    }
    return make_decimal(
        rounded_quotient(big_digits(dividend, top_scale), big_digits(divisor, top_scale - scale), rounding), scale);
}

Decimal rescaled(const Decimal& number, int scale, Rounding rounding) {
    return scale == number.scale() ? number : divide_to_scale(number, Decimal(1), scale, rounding);
}

Decimal rounded_to_precision(const Decimal& number, int precision, Rounding rounding) {
    const int surplus = number.precision() - precision;
    // Rounding 999 up adds a digit, which a second pass takes off.
    return surplus <= 0
               ? number
               : rounded_to_precision(rescaled(number, number.scale() - surplus, rounding), precision, rounding);
}

Decimal divide_to_precision(const Decimal& dividend, const Decimal& divisor, int precision, Rounding rounding) {
    const int shift = whole_digits(dividend) - whole_digits(divisor);
    const bool extra_digit = absolute(dividend) >= absolute(divisor) * Decimal(1, -shift);
    const int scale = precision - shift - (extra_digit ? 1 : 0);
    const Decimal quotient = divide_to_scale(dividend, divisor, scale, rounding);
    if (quotient * divisor == dividend) {
        return shortened_towards(quotient, std::min(scale, dividend.scale() - divisor.scale()));
    }
    return rounded_to_precision(quotient, precision, rounding);
}

std::optional<Decimal> divide_exactly(const Decimal& dividend, const Decimal& divisor) {
    // Each factor 2 or 5 of the divisor adds one digit, and a decimal digit holds at most 10/3 of them.
    const int preferred = dividend.scale() - divisor.scale();
    const Decimal quotient =
        divide_to_scale(dividend, divisor, preferred + divisor.precision() * 10 / 3 + 1, Rounding::Down);
    return quotient * divisor == dividend ? std::optional(shortened_towards(quotient, preferred)) : std::nullopt;
}

Decimal remainder(const Decimal& dividend, const Decimal& divisor) {
    return dividend - divide_to_scale(dividend, divisor, 0, Rounding::Down) * divisor;
}

std::int64_t to_integer(const Decimal& number, Rounding rounding) {
    if (const auto integer = fitting_integer(rescaled(number, 0, rounding))) {
        return *integer;
    }
    refuse_integer(number.to_string());
}

std::optional<std::int64_t> exact_integer(const Decimal& number) {
    if (number.sign() != 0 && whole_digits(number) > std::ssize(powers_of_ten)) {
        return std::nullopt;
    }
    const Decimal whole = rescaled(number, 0, Rounding::Down);
    return whole == number ? fitting_integer(whole) : std::nullopt;
}

std::int64_t to_integer(double number) {
    if (!(number >= -0x1p63 && number < 0x1p63)) {
        refuse_integer(std::isnan(number) ? "NaN" : fmt::format("{}", number));
    }
    const double below = std::floor(number);
    return static_cast<std::int64_t>(below) + (number - below >= 0.5 ? 1 : 0);
}

Decimal exact_decimal(double number) {
    if (!std::isfinite(number) || number == 0) {
        return Decimal::from_double(number);
    }
    constexpr int mantissa_bits = 53;
    int exponent = 0;
    auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(number, &exponent), mantissa_bits));
    const int zeros = std::countr_zero(magnitude_of(mantissa));
    mantissa >>= zeros;
    exponent += zeros - mantissa_bits;
    return make_decimal(mantissa * pow(BigInteger(exponent < 0 ? 5 : 2), std::abs(exponent)), std::max(0, -exponent));
}

} // namespace lather
