#pragma once

#include "engine/value/field.hpp"

namespace lather {

/// Where a key of another type meets text, Kettle spells it in one plain way, whatever its field's format.
inline Field with_plain_mask(Field field) {
    if (field.type == Type::Date) {
        field.format = {.mask = "yyyy/MM/dd HH:mm:ss.SSS"};
    } else if (field.type == Type::Integer || field.type == Type::Number) {
        field.format = {.mask = field.type == Type::Integer ? "0" : "0.0###################", .decimal = "."};
    }
    return field;
}

} // namespace lather
