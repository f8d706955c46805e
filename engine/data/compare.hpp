#pragma once

#include "engine/data/converter.hpp"
#include "engine/value/order.hpp"

namespace lather {

enum class Relation : std::uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

/// The field as which two are compared: the left one, except that an Integer meets a Number as a Number.
Field meeting_field(Field left, const Field& right);

/// Tests a relation between two fields, row by row, in Kettle's order: null is below every value, and equals null.
/// Both sides are converted to their meeting_field, whose letter case and collator count, but not its direction.
/// Cheap to copy, and safe on any thread.
class Comparison {
public:
    Comparison(const Field& left, Relation relation, const Field& right, const Conventions& conventions);

    /// A 1 for each row where the relation holds. A right value that does not convert is a Fault, and counts as null.
    std::vector<Flag> operator()(const Column& left, const Column& right, Faults& faults) const;

    /// A value of the right field, converted once for against(). Throws ValueError.
    Column constant(const Value& right) const;
    std::vector<Flag> against(const Column& left, const Column& constant) const;

private:
    template <std::size_t right_step> std::vector<Flag> test(const Column& given_left, const Column& right) const;

    Relation relation_;
    Type type_; ///< in which the sides meet
    ValueOrder order_;
    std::optional<Converter> convert_left_;
    std::optional<Converter> convert_right_;
};

} // namespace lather
