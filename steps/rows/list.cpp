#include "steps/builtin.hpp"

namespace lather {

StepType constant_type();
StepType data_grid_type();
StepType dummy_type();
StepType row_generator_type();

void add_rows_steps(Registry& registry) {
    registry.add("Rows and values", {constant_type(), data_grid_type(), dummy_type(), row_generator_type()});
}

} // namespace lather
