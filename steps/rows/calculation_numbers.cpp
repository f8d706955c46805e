#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/data/map_values.hpp"
#include "engine/function/arithmetic.hpp"
#include "engine/function/texts.hpp"
#include "steps/rows/calculation.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

using enum Operands::Position;
using Positions = std::initializer_list<Operands::Position>;

/// The widest type among `type` and the numeric operands.
Type widened(Type type, const Operands& operands, Positions positions) {
    for (const Operands::Position position : positions) {
        const Type other = operands.field(position).type;
        type = is_numeric(other) ? wider_type(type, other) : type;
    }
    return type;
}

/// The type to work in. A must be a number; the others are converted.
Type working_type(const Operands& operands, Positions others = {}) {
    const Field& first = operands.field(A);
    if (!is_numeric(first.type) && first.type != Type::None) {
        throw Error(fmt::format("field {} is {}, and this calculation needs a number", in_quotes(first.name),
                                type_name(first.type)));
    }
    return widened(first.type == Type::None ? Type::Integer : first.type, operands, others);
}

Term operator+(const Term& left, const Term& right) {
    if (left.type == Type::String) {
        return applied(
            left.type, [](const Column& a, const Column& b, Faults&) { return joined(a, b); }, left, right);
    }
    if (left.type == Type::Boolean) {
        const auto either = [](const Column& a, const Column& b, Faults& faults) {
            return map_values<Flag, Flag>(Type::Boolean, faults, std::bit_or<Flag>(), a, b);
        };
        return applied(left.type, either, left, right);
    }
    return applied(left.type, add, left, right);
}

Term operator-(const Term& left, const Term& right) {
    return applied(left.type, subtract, left, right);
}

Term operator*(const Term& left, const Term& right) {
    return applied(left.type, multiply, left, right);
}

Term quotient(const Term& left, const Term& right, const Operands& operands) {
    const auto function = [division = Division::from(operands.environment.variables())](
                              const Column& a, const Column& b, Faults& faults) {
        return divide(a, b, division, faults);
    };
    return applied(left.type, function, left, right);
}

Term hundred(Type type) {
    return constant_term(type, Converter({.type = Type::Integer}, type, {})(Value(std::int64_t{100})));
}

/// Texts are joined, and Booleans give whether any is true.
Term sum(const Operands& operands, Positions others) {
    const Type first = operands.field(A).type;
    const Type type = first == Type::String || first == Type::Boolean ? first : working_type(operands, others);
    Term total = operands.as(A, type);
    for (const Operands::Position position : others) {
        total = total + operands.as(position, type);
    }
    return total;
}

/// Whatever is no number counts as an Integer: dates as their milliseconds.
Term difference(const Operands& operands) {
    const Type type = widened(Type::Integer, operands, {A, B});
    return operands.as(A, type) - operands.as(B, type);
}

Term product(const Operands& operands) {
    for (const auto& [text, count] : {std::pair(A, B), std::pair(B, A)}) {
        if (operands.field(text).type == Type::String && is_numeric(operands.field(count).type)) {
            return applied(Type::String, repeated, operands.as(text, Type::String), operands.as(count, Type::Integer));
        }
    }
    const Type type = working_type(operands, {B});
    return operands.as(A, type) * operands.as(B, type);
}

Term rest_of_division(const Operands& operands) {
    const bool numbers = is_numeric(operands.field(A).type) && is_numeric(operands.field(B).type);
    const Type least = numbers                              ? Type::Integer
                       : is_numeric(operands.declared_type) ? operands.declared_type
                                                            : Type::Number;
    const Type type = widened(least, operands, {A, B});
    const auto function = [](const Column& a, const Column& b, Faults& faults) { return remainder(a, b, faults); };
    return applied(type, function, operands.as(A, type), operands.as(B, type));
}

Term root(const Term& term) {
    return applied(term.type, square_root, term);
}

/// Squares of Integers may overflow where their root does not.
Term hypotenuse(const Operands& operands) {
    const Type type = working_type(operands, {B});
    const Term a = operands.as(A, Type::Number);
    const Term b = operands.as(B, Type::Number);
    return converted(root(a * a + b * b), {.type = Type::Number}, type, {});
}

Term rounded(const Operands& operands, const Term& places, const Term& modes) {
    const auto function = [](const Column& numbers, const Column& kept, const Column& mode, Faults& faults) {
        return round(numbers, kept, mode, faults);
    };
    const Type type = working_type(operands);
    return applied(type, function, operands.as(A, type), places, modes);
}

Term mode_term(Rounding rounding) {
    return constant_term(Type::Integer, rounding == Rounding::HalfCeiling ? -1 : static_cast<std::int64_t>(rounding));
}

Term rounded_as_usual(const Operands& operands) {
    const auto setting = operands.environment.variables().find("ROUND_2_MODE");
    const bool half_even = same_name(setting.value_or(""), "ROUND_HALF_EVEN");
    return rounded(operands, operands.as(B, Type::Integer),
                   mode_term(half_even ? Rounding::HalfEven : Rounding::HalfCeiling));
}

/// `formula(a)`, in A's type.
template <class Formula> auto of_one(Formula formula) {
    return [formula](const Operands& operands) { return formula(operands.as(A, working_type(operands))); };
}

/// `formula(a, b, operands)`, in the wider type.
auto of_two(Term (*formula)(const Term&, const Term&, const Operands&)) {
    return [formula](const Operands& operands) {
        const Type type = working_type(operands, {B});
        return formula(operands.as(A, type), operands.as(B, type), operands);
    };
}

auto to_whole(Rounding rounding) {
    return of_one([rounding](const Term& a) {
        return applied(
            a.type, [rounding](const Column& numbers, Faults& faults) { return round(numbers, rounding, faults); }, a);
    });
}

Term magnitude(const Term& a) {
    return applied(
        a.type, [](const Column& numbers, Faults& faults) { return absolute(numbers, faults); }, a);
}

Term as_percent(const Term& a, const Term& b, const Operands& operands) {
    return quotient(hundred(a.type) * a, b, operands);
}

Term less_percent(const Term& a, const Term& b, const Operands& operands) {
    return a - quotient(a * b, hundred(a.type), operands);
}

Term plus_percent(const Term& a, const Term& b, const Operands& operands) {
    return a + quotient(a * b, hundred(a.type), operands);
}

Term sum_with_product(const Operands& operands) {
    const Type type = working_type(operands, {B, C});
    return operands.as(A, type) + operands.as(B, type) * operands.as(C, type);
}

} // namespace

std::vector<CalculationKind> number_calculations() {
    using enum Type;
    return {
        {"ADD", Number, [](const Operands& in) { return sum(in, {B}); }},
        {"ADD3", Number,
         [](const Operands& in) {
             return sum(in, {B, C});
         }},
        {"SUBTRACT", Number, difference},
        {"MULTIPLY", Number, product},
        {"DIVIDE", Number, of_two(quotient)},
        {"REMAINDER", Number, rest_of_division},
        {"SQUARE", Number, of_one([](const Term& a) { return a * a; })},
        {"SQUARE_ROOT", Number, of_one(root)},
        {"PERCENT_1", Number, of_two(as_percent)},
        {"PERCENT_2", Number, of_two(less_percent)},
        {"PERCENT_3", Number, of_two(plus_percent)},
        {"COMBINATION_1", Number, sum_with_product},
        {"COMBINATION_2", Number, hypotenuse},
        {"ABS", Integer, of_one(magnitude)},
        {"CEIL", Integer, to_whole(Rounding::Ceiling)},
        {"FLOOR", Integer, to_whole(Rounding::Floor)},
        {"ROUND_1", Integer, to_whole(Rounding::HalfCeiling)},
        {"ROUND_2", Number, rounded_as_usual},
        {"ROUND_STD_1", Integer, to_whole(Rounding::HalfUp)},
        {"ROUND_STD_2", Number,
         [](const Operands& in) { return rounded(in, in.as(B, Integer), mode_term(Rounding::HalfUp)); }},
        {"ROUND_CUSTOM_1", Number,
         [](const Operands& in) { return rounded(in, constant_term(Integer, std::int64_t{0}), in.as(B, Integer)); }},
        {"ROUND_CUSTOM_2", Number,
         [](const Operands& in) { return rounded(in, in.as(B, Integer), in.as(C, Integer)); }},
    };
}

} // namespace lather
