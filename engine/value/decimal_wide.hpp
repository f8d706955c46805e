// Decimal's overflow into Boost's integers. Slow to compile, so only Decimal's own sources include it.
#pragma once

#include "engine/value/decimal.hpp"
#include "engine/value/digits.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace lather {

using BigInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

struct Decimal::Wide {
    BigInteger digits;
};

/// The most digits that always fit 128 bits.
inline constexpr int narrow_digits = 38;
inline constexpr auto narrow_powers_of_ten = make_powers_of_ten<Int128, narrow_digits + 1>();

BigInteger big_power_of_ten(std::int64_t exponent);
/// The unscaled digits at a scale that is no less than the number's own.
BigInteger big_digits(const Decimal& number, std::int64_t scale);
/// The same, if they fit.
bool narrow_digits_at(const Decimal& number, std::int64_t scale, Int128& digits);

/// Throw ValueError past the limits of a Decimal.
Decimal make_decimal(Int128 digits, std::int64_t scale);
Decimal make_decimal(BigInteger digits, std::int64_t scale);

} // namespace lather
