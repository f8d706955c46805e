// The operations of Java's BigDecimal that may lose digits.
#pragma once

#include "engine/value/decimal.hpp"

namespace lather {

/// The most digits of a Decimal, and its largest scale in either direction. Text past that does not parse, and
/// arithmetic past it throws ValueError, so that 1e999999999 cannot fill the memory.
inline constexpr int decimal_digit_limit = 10'000;

/// Java's modes, with Java's numbers. HalfCeiling is Math.round's rule: a tie goes towards positive infinity.
enum class Rounding : std::uint8_t { Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, Unnecessary, HalfCeiling };

/// With exactly `scale` digits after the point. Unnecessary throws ValueError if a digit would be lost.
Decimal rescaled(const Decimal& number, int scale, Rounding rounding);
/// With at most `precision` significant digits.
Decimal rounded_to_precision(const Decimal& number, int precision, Rounding rounding);

// Division by zero throws ValueError.

Decimal divide_to_scale(const Decimal& dividend, const Decimal& divisor, int scale, Rounding rounding);
/// As with a MathContext: an exact quotient has no more trailing zeros than the operands' scales call for.
Decimal divide_to_precision(const Decimal& dividend, const Decimal& divisor, int precision, Rounding rounding);
/// Nothing if the quotient's digits never end.
std::optional<Decimal> divide_exactly(const Decimal& dividend, const Decimal& divisor);
/// It has the dividend's sign.
Decimal remainder(const Decimal& dividend, const Decimal& divisor);

inline Decimal absolute(const Decimal& number) {
    return number.sign() < 0 ? -number : number;
}

/// Throws ValueError if the result does not fit.
std::int64_t to_integer(const Decimal& number, Rounding rounding);
/// Nothing if it has a fraction or does not fit.
std::optional<std::int64_t> exact_integer(const Decimal& number);
/// Rounds as Java's Math.round does. Throws ValueError if the result does not fit, and for NaN.
std::int64_t to_integer(double number);

/// Every digit of the double's binary value, as Java's `new BigDecimal(double)`. Throws ValueError unless finite.
Decimal exact_decimal(double number);

} // namespace lather
