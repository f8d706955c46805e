#include "steps/builtin.hpp"

namespace lather {

StepType stream_lookup_type();
StepType merge_join_type();
StepType multiway_merge_join_type();
StepType merge_rows_type();
StepType sorted_merge_type();
StepType join_rows_type();
StepType fuzzy_match_type();

void add_joins_steps(Registry& registry) {
    registry.add("Joins", {stream_lookup_type(), merge_join_type(), multiway_merge_join_type(), merge_rows_type(),
                           sorted_merge_type(), join_rows_type(), fuzzy_match_type()});
}

} // namespace lather
