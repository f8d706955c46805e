#include "steps/builtin.hpp"

namespace lather {

StepType call_procedure_type();
StepType column_exists_type();
StepType combination_lookup_type();
StepType database_join_type();
StepType database_lookup_type();
StepType delete_type();
StepType dimension_lookup_type();
StepType dynamic_sql_row_type();
StepType execute_sql_row_type();
StepType execute_sql_type();
StepType insert_update_type();
StepType mysql_bulk_loader_type();
StepType postgres_bulk_loader_type();
StepType sql_file_output_type();
StepType synchronize_after_merge_type();
StepType table_exists_type();
StepType table_input_type();
StepType table_names_type();
StepType table_output_type();
StepType update_type();

void add_database_steps(Registry& registry) {
    registry.add("Databases", {call_procedure_type(),       column_exists_type(),   combination_lookup_type(),
                               database_join_type(),        database_lookup_type(), delete_type(),
                               dimension_lookup_type(),     dynamic_sql_row_type(), execute_sql_row_type(),
                               execute_sql_type(),          insert_update_type(),   mysql_bulk_loader_type(),
                               postgres_bulk_loader_type(), sql_file_output_type(), synchronize_after_merge_type(),
                               table_exists_type(),         table_input_type(),     table_names_type(),
                               table_output_type(),         update_type()});
}

} // namespace lather
