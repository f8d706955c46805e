#pragma once

#include "engine/data/faults.hpp"
#include "engine/step/binding.hpp"
#include "engine/step/spec.hpp"

#include <functional>

namespace lather {

/// Kettle's <condition>: one test, or a list of conditions that is worked through from left to right.
struct ConditionOptions {
    enum class Operator { And, Or, AndNot, OrNot, Xor };
    /// The first six are those of Relation.
    enum class Function {
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Regexp,
        IsNull,
        IsNotNull,
        InList,
        Contains,
        StartsWith,
        EndsWith,
        Like,
        True,
    };

    bool negated = false;
    Operator joined_by = Operator::And; ///< to the conditions before it
    std::string left;
    Function function = Function::Equal;
    std::string right;
    Field constant{.name = "constant"};
    std::string constant_text;
    bool constant_is_null = false;
    std::vector<ConditionOptions> conditions;

    void describe(Spec& spec);
    /// As Spoon saves a condition that was never filled in. It holds for no row.
    bool empty() const { return conditions.empty() && left.empty() && function != Function::True; }
};

/// A condition bound to a layout. Safe on any thread.
class Condition {
public:
    /// Throws Error for an unknown field, a constant that does not convert or a malformed pattern.
    Condition(const ConditionOptions& options, const Schema& schema, const Environment& environment);

    /// A 1 for each row where it holds. A part that cannot change a row's outcome cannot fail that row.
    std::vector<Flag> operator()(const Batch& batch, Faults& faults) const;

    /// The outcome counts only for the rows that are `open`.
    using Test = std::function<std::vector<Flag>(const Batch& batch, std::span<const Flag> open, Faults& faults)>;

private:
    Test test_;
};

} // namespace lather
