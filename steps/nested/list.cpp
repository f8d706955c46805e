#include "steps/builtin.hpp"

namespace lather {

StepType files_from_result_type();
StepType files_to_result_type();
StepType injector_type();
StepType job_executor_type();
StepType mapping_input_type();
StepType mapping_output_type();
StepType mapping_type();
StepType meta_inject_type();
StepType rows_from_result_type();
StepType rows_to_result_type();
StepType set_variable_type();
StepType simple_mapping_type();
StepType transformation_executor_type();

EntryType abort_entry_type();
EntryType job_entry_type();
EntryType set_variables_entry_type();
EntryType special_entry_type();
EntryType success_entry_type();
EntryType transformation_entry_type();

void add_nested_steps(Registry& registry) {
    registry.add("Jobs and children", {
                                          files_from_result_type(),
                                          files_to_result_type(),
                                          injector_type(),
                                          job_executor_type(),
                                          mapping_input_type(),
                                          mapping_output_type(),
                                          mapping_type(),
                                          meta_inject_type(),
                                          rows_from_result_type(),
                                          rows_to_result_type(),
                                          set_variable_type(),
                                          simple_mapping_type(),
                                          transformation_executor_type(),
                                      });
    registry.job_entries.add("Job entries: flow", {
                                                      abort_entry_type(),
                                                      job_entry_type(),
                                                      set_variables_entry_type(),
                                                      special_entry_type(),
                                                      success_entry_type(),
                                                      transformation_entry_type(),
                                                  });
}

} // namespace lather
