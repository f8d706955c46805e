#include "steps/rows/declared_field.hpp"

#include "engine/base/text.hpp"
#include "engine/data/converter.hpp"

namespace lather {

Value ConstantField::value(const Format& format, const Conventions& conventions) const {
    if (field.type == Type::None) {
        throw Error("field " + in_quotes(field.name) + " has no type");
    }
    if (empty_string || text.empty()) {
        return empty_string ? empty_value() : Value();
    }
    return parse_constant(text, {.name = field.name, .type = field.type, .format = format}, conventions);
}

void RepeatedColumns::append_to(Batch& batch) const {
    for (const Column& column : columns_) {
        batch.add(batch.rows() <= column.size() ? column.slice(0, batch.rows())
                                                : column.take(RowList(batch.rows(), 0)));
    }
}

} // namespace lather
