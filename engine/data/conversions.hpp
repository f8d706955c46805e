// The three kinds of conversion that Converter chooses from. Their faults do not yet name a field.
#pragma once

#include "engine/data/map_values.hpp"
#include "engine/value/conventions.hpp"
#include "engine/value/field.hpp"

#include <functional>

namespace lather {

using Conversion = std::function<Column(const Column&, Faults&)>;

/// From String.
Conversion reading_conversion(const Format& format, Type to, const Conventions& conventions);
/// To String, from any other type.
Conversion writing_conversion(const Field& from, const Conventions& conventions);
/// Between two types of which neither is String.
Conversion cast_conversion(Type from, Type to);

/// A conversion one value at a time: `convert(value)` gives the result, or throws ValueError.
template <class From, class Convert> Conversion each_value(Type to, Convert convert) {
    return [to, convert = std::move(convert)](const Column& column, Faults& faults) {
        return map_values<From>(to, faults, std::cref(convert), column);
    };
}

} // namespace lather
