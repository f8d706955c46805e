#pragma once

#include "engine/data/batch.hpp"
#include "engine/data/converter.hpp"

#include <array>
#include <functional>

namespace lather {

/// A bound expression, which gives a column of one type for each batch. Safe on any thread.
struct Term {
    Type type = Type::None;
    std::function<Column(const Batch&, Faults&)> evaluate;
};

Term column_term(const Schema& schema, std::size_t index);
Term constant_term(Type type, const Value& value);
/// `field` says how the term's values are spelled.
Term converted(Term term, const Field& field, Type to, const Conventions& conventions);

/// `function(columns..., faults)` of the operands' columns.
template <class Function, class... Terms> Term applied(Type type, Function function, Terms... operands) {
    return {type,
            [function = std::move(function), ... operands = std::move(operands)](const Batch& batch, Faults& faults) {
                // Braces evaluate from left to right, which keeps the faults in that order.
                const std::array<Column, sizeof...(Terms)> columns{operands.evaluate(batch, faults)...};
                return std::apply([&](const auto&... each) { return function(each..., faults); }, columns);
            }};
}

} // namespace lather
