#include "cli/commands.hpp"

namespace lather {

CommandType run_command();

void add_kettle_commands(std::vector<CommandType>& commands) {
    for (const auto make : {run_command}) {
        commands.push_back(make());
    }
}

} // namespace lather
