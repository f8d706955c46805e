#include "steps/builtin.hpp"

namespace lather {

StepType concat_fields_type();
StepType csv_input_type();
StepType text_file_output_type();

void add_files_steps(Registry& registry) {
    registry.add("Files", {csv_input_type(), text_file_output_type(), concat_fields_type()});
}

} // namespace lather
