#include "engine/function/arithmetic.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/data/map_values.hpp"
#include "engine/value/digits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lather {
namespace {

using Integer = std::int64_t;

/// Calls `work(std::type_identity<T>())` with the storage of a numeric type.
template <class Work> Column with_number(Type type, Work work) {
    if (type == Type::Integer) {
        return work(std::type_identity<Integer>());
    }
    return type == Type::Number ? work(std::type_identity<double>()) : work(std::type_identity<Decimal>());
}

template <class Compute> Column unary(const Column& numbers, Faults& faults, Compute compute) {
    return with_number(numbers.type(), [&]<class T>(std::type_identity<T>) {
        return map_values<T>(numbers.type(), faults, compute, numbers);
    });
}

template <class Compute> Column binary(const Column& left, const Column& right, Faults& faults, Compute compute) {
    return with_number(left.type(), [&]<class T>(std::type_identity<T>) {
        return map_values<T, T>(left.type(), faults, compute, left, right);
    });
}

/// One function object made of several, each for other types.
template <class... Cases> struct ByType : Cases... { using Cases::operator()...; };
template <class... Cases> ByType(Cases...) -> ByType<Cases...>;

[[noreturn]] void refuse_overflow(Integer left, char sign, Integer right) {
    throw ValueError(fmt::format("{} {} {} does not fit an Integer's 64 bits", left, sign, right));
}

/// Integers are worked out in 128 bits, where nothing overflows.
template <class Operation> auto checked(char sign, Operation operation) {
    return ByType{operation, [=](Integer left, Integer right) {
                      const Int128 result = operation(Int128{left}, Int128{right});
                      if (result != static_cast<Integer>(result)) {
                          refuse_overflow(left, sign, right);
                      }
                      return static_cast<Integer>(result);
                  }};
}

template <class T> void check_divisor(const T& dividend, const T& divisor) {
    if (divisor == T(0)) {
        throw ValueError(fmt::format("cannot divide {} by zero", in_quotes(Decimal(dividend).to_string())));
    }
}

Rounding numbered_rounding(Integer mode) {
    if (mode < -1 || mode > static_cast<int>(Rounding::Unnecessary)) {
        throw ValueError(fmt::format("{} is no rounding mode: they are numbered from -1 to 7", mode));
    }
    return mode < 0 ? Rounding::HalfCeiling : static_cast<Rounding>(mode);
}

Decimal rounded(const Decimal& number, int places, Rounding rounding) {
    return rescaled(number, places, rounding);
}

Integer rounded(Integer number, int places, Rounding rounding) {
    return places >= 0 ? number : to_integer(rescaled(Decimal(number), places, rounding), rounding);
}

double rounded(double number, int places, Rounding rounding) {
    if (!std::isfinite(number)) {
        return number;
    }
    // Well clear of a tie, every way of rounding to the nearest agrees with the binary value's.
    if (rounding >= Rounding::HalfUp && rounding != Rounding::Unnecessary && places >= 0 && places <= double_digits) {
        const double scaled = number * double_powers_of_ten[places];
        const double nearest = (scaled + 0x1.8p52) - 0x1.8p52;
        if (std::abs(scaled) < 1e12 && std::abs(scaled - nearest) < 0.499) {
            return nearest / double_powers_of_ten[places];
        }
    }
    const Decimal digits = Decimal::from_double(number);
    return digits.scale() <= places ? number + 0.0 : rescaled(digits, places, rounding).to_double();
}

} // namespace

Division Division::from(const Variables& variables) {
    Division division;
    const auto precision = parse_whole_number(variables.find("KETTLE_BIGDECIMAL_DIVISION_PRECISION").value_or(""));
    division.precision = static_cast<int>(std::clamp<Integer>(precision.value_or(0), 0, decimal_digit_limit));
    if (const std::string mode = variables.find("KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE").value_or("");
        !mode.empty()) {
        const std::vector<std::string> names = {"UP",      "DOWN",      "CEILING",   "FLOOR",
                                                "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"};
        const auto found = std::ranges::find(names, ascii_upper(mode));
        if (found == names.end()) {
            throw Error("unknown KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE " + in_quotes(mode) +
                        suggest_names(mode, names));
        }
        division.rounding = static_cast<Rounding>(found - names.begin());
    }
    return division;
}

Decimal Division::operator()(const Decimal& dividend, const Decimal& divisor) const {
    check_divisor(dividend, divisor);
    constexpr int decimal128_digits = 34;
    auto exact = precision == 0 ? divide_exactly(dividend, divisor) : std::nullopt;
    return exact ? std::move(*exact)
                 : divide_to_precision(dividend, divisor, precision == 0 ? decimal128_digits : precision, rounding);
}

Column add(const Column& left, const Column& right, Faults& faults) {
    return binary(left, right, faults, checked('+', [](const auto& a, const auto& b) { return a + b; }));
}

Column subtract(const Column& left, const Column& right, Faults& faults) {
    return binary(left, right, faults, checked('-', [](const auto& a, const auto& b) { return a - b; }));
}

Column multiply(const Column& left, const Column& right, Faults& faults) {
    return binary(left, right, faults, checked('*', [](const auto& a, const auto& b) { return a * b; }));
}

Column divide(const Column& left, const Column& right, Division division, Faults& faults) {
    const auto integers = [](Integer dividend, Integer divisor) {
        check_divisor(dividend, divisor);
        if (dividend == INT64_MIN && divisor == -1) {
            refuse_overflow(dividend, '/', divisor);
        }
        return dividend / divisor;
    };
    return binary(left, right, faults, ByType{integers, [](double a, double b) { return a / b; }, division});
}

Column remainder(const Column& left, const Column& right, Faults& faults) {
    const auto integers = [](Integer dividend, Integer divisor) {
        check_divisor(dividend, divisor);
        return divisor == -1 ? 0 : dividend % divisor;
    };
    const auto decimals = [](const Decimal& dividend, const Decimal& divisor) {
        check_divisor(dividend, divisor);
        return remainder(dividend, divisor);
    };
    return binary(left, right, faults, ByType{integers, [](double a, double b) { return std::fmod(a, b); }, decimals});
}

Column absolute(const Column& numbers, Faults& faults) {
    const auto integers = [](Integer number) {
        if (number == INT64_MIN) {
            refuse_overflow(0, '-', number);
        }
        return std::abs(number);
    };
    return unary(numbers, faults,
                 ByType{integers, [](double number) { return std::abs(number); },
                        [](const Decimal& number) { return absolute(number); }});
}

Column square_root(const Column& numbers, Faults& faults) {
    const auto real_root = [](const Decimal& number) {
        if (number.sign() < 0) {
            throw ValueError(in_quotes(number.to_string()) + " has no square root");
        }
        return std::sqrt(number.to_double());
    };
    return unary(numbers, faults,
                 ByType{[=](Integer number) { return to_integer(real_root(Decimal(number))); },
                        [](double number) { return std::sqrt(number); },
                        [=](const Decimal& number) { return Decimal::from_double(real_root(number)); }});
}

Column round(const Column& numbers, Rounding rounding, Faults& faults) {
    const auto doubles = [rounding](double number) {
        if (rounding == Rounding::Ceiling || rounding == Rounding::Floor) {
            return rounding == Rounding::Ceiling ? std::ceil(number) : std::floor(number);
        }
        return rounded(number, 0, rounding);
    };
    return unary(numbers, faults,
                 ByType{doubles, [rounding](const auto& number) { return rounded(number, 0, rounding); }});
}

Column round(const Column& numbers, const Column& places, const Column& modes, Faults& faults) {
    return with_number(numbers.type(), [&]<class T>(std::type_identity<T>) {
        const auto compute = [](const T& number, Integer kept, Integer mode) {
            if (kept < -decimal_digit_limit || kept > decimal_digit_limit) {
                throw ValueError(fmt::format("cannot round to {} places: the limit is {}", kept, decimal_digit_limit));
            }
            return rounded(number, static_cast<int>(kept), numbered_rounding(mode));
        };
        return map_values<T, Integer, Integer>(numbers.type(), faults, compute, numbers, places, modes);
    });
}

} // namespace lather
