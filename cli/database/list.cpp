#include "cli/commands.hpp"

namespace lather {

CommandType encr_command();
CommandType sql_command();

void add_database_commands(std::vector<CommandType>& commands) {
    commands.push_back(encr_command());
    commands.push_back(sql_command());
}

} // namespace lather
