#include "engine/data/compare.hpp"

#include <functional>

namespace lather {
namespace {

std::optional<Converter> converter_to(Type type, const Field& from, const Conventions& conventions) {
    return from.type == type ? std::nullopt : std::optional(Converter(from, type, conventions));
}

/// Calls `work` with a function that tells from a three-way result whether the relation holds.
template <class Work> void with_relation(Relation relation, Work&& work) {
    switch (relation) {
    case Relation::Equal:
        return work(std::equal_to<>());
    case Relation::NotEqual:
        return work(std::not_equal_to<>());
    case Relation::Less:
        return work(std::less<>());
    case Relation::LessOrEqual:
        return work(std::less_equal<>());
    case Relation::Greater:
        return work(std::greater<>());
    case Relation::GreaterOrEqual:
        return work(std::greater_equal<>());
    }
}

template <std::size_t right_step, class T, class Test>
void fill(std::vector<Flag>& flags, const Column& left, const Column& right, Test test) {
    const T* const lefts = left.values<T>().data();
    const T* const rights = right.values<T>().data();
    Flag* __restrict const results = flags.data();
    for (std::size_t row = 0, rows = flags.size(); row < rows; ++row) {
        results[row] = test(lefts[row], rights[row * right_step]);
    }
}

} // namespace

Field meeting_field(Field left, const Field& right) {
    if (left.type == Type::None || (left.type == Type::Integer && right.type == Type::Number)) {
        left.type = right.type;
    }
    return left;
}

Comparison::Comparison(const Field& left, Relation relation, const Field& right, const Conventions& conventions)
    : relation_(relation), type_(meeting_field(left, right).type), order_(meeting_field(left, right), conventions),
      convert_left_(converter_to(type_, left, conventions)), convert_right_(converter_to(type_, right, conventions)) {}

std::vector<Flag> Comparison::operator()(const Column& left, const Column& right, Faults& faults) const {
    return test<1>(left, convert_right_ ? (*convert_right_)(right, faults) : right);
}

Column Comparison::constant(const Value& right) const {
    return Column::repeated(type_, convert_right_ ? (*convert_right_)(right) : right, 1);
}

std::vector<Flag> Comparison::against(const Column& left, const Column& constant) const {
    return test<0>(left, constant);
}

template <std::size_t right_step>
std::vector<Flag> Comparison::test(const Column& given_left, const Column& right) const {
    const Column left = convert_left_ ? (*convert_left_)(given_left) : given_left;
    std::vector<Flag> flags(left.size());
    with_relation(relation_, [&](auto holds) {
        with_storage(type_, [&]<class T>(std::type_identity<T>) {
            if constexpr (std::is_same_v<T, std::int64_t>) {
                fill<right_step, T>(flags, left, right, holds);
            } else if constexpr (std::is_same_v<T, double>) {
                fill<right_step, T>(flags, left, right, [&](T a, T b) { return holds(rank_of(a), rank_of(b)); });
            } else if (std::is_same_v<T, std::string_view> && order_.exact() && holds(-1, 0) == holds(1, 0)) {
                fill<right_step, T>(flags, left, right, [&](const T& a, const T& b) { return holds(int(a != b), 0); });
            } else {
                fill<right_step, T>(flags, left, right, [&](const T& a, const T& b) { return holds(order_(a, b), 0); });
            }
        });
        if (order_.empty_is_null() || (left.null_flags().empty() && right.null_flags().empty())) {
            return;
        }
        for (std::size_t row = 0; row < flags.size(); ++row) {
            const bool left_null = left.is_null(row);
            const bool right_null = right.is_null(row * right_step);
            flags[row] = left_null || right_null ? holds(right_null, left_null) : flags[row];
        }
    });
    return flags;
}

} // namespace lather
