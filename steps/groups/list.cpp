#include "steps/builtin.hpp"

namespace lather {

StepType sort_rows_type();
StepType group_by_type();
StepType memory_group_by_type();
StepType unique_type();
StepType unique_rows_by_hash_set_type();
StepType denormaliser_type();
StepType normaliser_type();
StepType flattener_type();
StepType analytic_query_type();
StepType fields_change_sequence_type();

void add_groups_steps(Registry& registry) {
    registry.add("Sorting and grouping", {sort_rows_type(), group_by_type(), memory_group_by_type(), unique_type(),
                                          unique_rows_by_hash_set_type(), denormaliser_type(), normaliser_type(),
                                          flattener_type(), analytic_query_type(), fields_change_sequence_type()});
}

} // namespace lather
