#include "cli/commands.hpp"

namespace lather {

CommandType demo_command();
CommandType browse_command();
CommandType fields_command();
CommandType query_command();

void add_metadata_commands(std::vector<CommandType>& commands) {
    commands.push_back(demo_command());
    commands.push_back(browse_command());
    commands.push_back(fields_command());
    commands.push_back(query_command());
}

} // namespace lather
