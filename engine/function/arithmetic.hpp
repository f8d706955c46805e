// Arithmetic on columns. The operands have one numeric type, which the result has too. Null gives null.
// An Integer that overflows, and an Integer or BigNumber divided by zero, is a Fault that names no field yet.
#pragma once

#include "engine/data/faults.hpp"
#include "engine/value/decimal_math.hpp"

namespace lather {

class Variables;

/// Of two numeric types, the one that can stand for both.
constexpr Type wider_type(Type left, Type right) {
    return left == Type::BigNumber || right == Type::Integer ? left : right;
}

/// How BigNumbers are divided.
struct Division {
    int precision = 0; ///< significant digits; 0 for all of them, or 34 where they never end
    Rounding rounding = Rounding::HalfEven;

    /// What KETTLE_BIGDECIMAL_DIVISION_PRECISION and ..._ROUNDING_MODE say.
    static Division from(const Variables& variables);

    Decimal operator()(const Decimal& dividend, const Decimal& divisor) const;
};

Column add(const Column& left, const Column& right, Faults& faults);
Column subtract(const Column& left, const Column& right, Faults& faults);
Column multiply(const Column& left, const Column& right, Faults& faults);
/// Integers lose their fraction.
Column divide(const Column& left, const Column& right, Division division, Faults& faults);
/// It has the sign of `left`.
Column remainder(const Column& left, const Column& right, Faults& faults);
Column absolute(const Column& numbers, Faults& faults);
/// To a Number's precision. That of an Integer is rounded.
Column square_root(const Column& numbers, Faults& faults);

/// To whole numbers.
Column round(const Column& numbers, Rounding rounding, Faults& faults);
/// To `places` after the point, by Java's numbers for the modes, with -1 for HalfCeiling. Both are Integer columns.
/// A Number is rounded as its shortest digits would be, so 1.005 is a tie.
Column round(const Column& numbers, const Column& places, const Column& modes, Faults& faults);

} // namespace lather
