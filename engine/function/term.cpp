#include "engine/function/term.hpp"

namespace lather {

Term column_term(const Schema& schema, std::size_t index) {
    return {schema[index].type, [index](const Batch& batch, Faults& /*faults*/) { return batch[index]; }};
}

Term constant_term(Type type, const Value& value) {
    return {type, [one = Column::repeated(type, value, 1)](const Batch& batch, Faults& /*faults*/) {
                return one.take(RowList(batch.rows(), 0));
            }};
}

Term converted(Term term, const Field& field, Type to, const Conventions& conventions) {
    return applied(to, Converter(field, to, conventions), std::move(term));
}

} // namespace lather
