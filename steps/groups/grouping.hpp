// What Group by and Memory group by have in common.
#pragma once

#include "engine/step/step.hpp"
#include "steps/groups/aggregate.hpp"

namespace lather {

struct AggregateOptions {
    std::string name;
    std::string subject;
    Function function = Function::Sum;
    std::string parameter;

    void describe(Spec& spec);
    /// Appends the aggregate, and gives its field. That has the subject's mask, where it fits, and no length.
    Field bind(Aggregates& aggregates, Aggregate::Settings settings, const Binding& binding) const;
};

struct GroupingOptions {
    enum class EmptyInput { RowIfCounting, Row, NoRow };

    std::vector<std::string> keys;
    std::vector<AggregateOptions> aggregates;
    EmptyInput empty_input = EmptyInput::RowIfCounting;

    void describe(Spec& spec);
    bool gives_row_for_empty_input() const;
};

} // namespace lather
