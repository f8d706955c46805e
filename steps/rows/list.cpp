#include "steps/builtin.hpp"

namespace lather {

StepType dummy_type();

void add_rows_steps(Registry& registry) {
    registry.add("Rows and values", {dummy_type()});
}

} // namespace lather
