#include "steps/builtin.hpp"

namespace lather {

StepType check_sum_type();
StepType field_splitter_type();
StepType filter_rows_type();
StepType flattener_type();
StepType fuzzy_match_type();
StepType normaliser_type();
StepType regex_eval_type();
StepType replace_string_type();
StepType split_field_to_rows_type();
StepType string_cut_type();
StepType string_operations_type();
StepType switch_case_type();
StepType validator_type();
StepType value_mapper_type();

void add_text_steps(Registry& registry) {
    registry.add("Flow", {filter_rows_type(), switch_case_type(), validator_type()});
    registry.add("Text", {value_mapper_type(), string_operations_type(), string_cut_type(), replace_string_type(),
                          regex_eval_type(), field_splitter_type(), split_field_to_rows_type(), check_sum_type()});
    registry.add("Joins", {fuzzy_match_type()});
    registry.add("Rows and values", {normaliser_type(), flattener_type()});
}

} // namespace lather
