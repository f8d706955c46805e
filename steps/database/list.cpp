#include "steps/builtin.hpp"

namespace lather {

StepType delete_type();
StepType insert_update_type();
StepType mysql_bulk_loader_type();
StepType postgres_bulk_loader_type();
StepType synchronize_after_merge_type();
StepType table_input_type();
StepType table_output_type();
StepType update_type();

void add_database_steps(Registry& registry) {
    registry.add("Databases",
                 {delete_type(), insert_update_type(), mysql_bulk_loader_type(), postgres_bulk_loader_type(),
                  synchronize_after_merge_type(), table_input_type(), table_output_type(), update_type()});
}

} // namespace lather
