#include "engine/step/step.hpp"

#include "engine/value/conventions.hpp"

namespace lather {

Step::~Step() = default;

void BatchStep::run(Context& context) {
    while (const auto batch = context.read()) {
        process(*batch, context);
    }
    finish(context);
}

void MapStep::process(const Batch& batch, Context& context) {
    Faults faults;
    const Batch mapped = map(batch, faults);
    context.emit(mapped, batch, std::move(faults));
}

Column Environment::nulls_of(const Column& column) const {
    return conventions().empty_is_null ? column.with_empty_as_null() : column;
}

} // namespace lather
