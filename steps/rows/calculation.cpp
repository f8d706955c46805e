#include "steps/rows/calculation.hpp"

#include "engine/data/java_text.hpp"

namespace lather {

std::size_t Operands::index(Position position) const {
    const std::string place = std::string("field ") + "ABC"[position];
    if (names[position].empty()) {
        throw Error(place + " is not given");
    }
    return within(place, [&] { return schema.index_of(names[position]); });
}

const Field& Operands::field(Position position) const {
    return schema[index(position)];
}

Term Operands::as(Position position, Type type) const {
    return converted(column_term(schema, index(position)), field(position), type, environment.conventions());
}

Term Operands::java_text(Position position) const {
    // Bytes are decoded, since Java's own spelling of them is a memory address.
    if (field(position).type == Type::Binary) {
        return as(position, Type::String);
    }
    const JavaText spell(field(position), JavaText::Style::Native, environment.conventions());
    return applied(
        Type::String, [spell](const Column& values, Faults& /*faults*/) { return spell(values); },
        column_term(schema, index(position)));
}

} // namespace lather
