#include "steps/builtin.hpp"

namespace lather {

StepType metadata_input_type();
StepType metadata_fields_type();
StepType metadata_query_type();
StepType metadata_output_type();
StepType xmla_input_type();

void add_metadata_steps(Registry& registry) {
    registry.add("Metadata service", {metadata_input_type(), metadata_fields_type(), metadata_query_type(),
                                      metadata_output_type(), xmla_input_type()});
}

} // namespace lather
