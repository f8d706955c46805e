#include "steps/builtin.hpp"

namespace lather {

StepType abort_type();
StepType append_type();
StepType block_until_steps_finish_type();
StepType blocking_step_type();
StepType clone_row_type();
StepType delay_type();
StepType detect_empty_stream_type();
StepType detect_last_row_type();
StepType filter_rows_type();
StepType prioritize_streams_type();
StepType sample_rows_type();
StepType step_metastructure_type();
StepType steps_metrics_type();
StepType switch_case_type();
StepType validator_type();
StepType write_to_log_type();

void add_control_steps(Registry& registry) {
    registry.add("Flow", {
                             abort_type(),
                             append_type(),
                             block_until_steps_finish_type(),
                             blocking_step_type(),
                             clone_row_type(),
                             delay_type(),
                             detect_empty_stream_type(),
                             detect_last_row_type(),
                             filter_rows_type(),
                             prioritize_streams_type(),
                             sample_rows_type(),
                             step_metastructure_type(),
                             steps_metrics_type(),
                             switch_case_type(),
                             validator_type(),
                             write_to_log_type(),
                         });
}

} // namespace lather
