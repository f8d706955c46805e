#include "cli/commands.hpp"

namespace lather {

void add_database_commands(std::vector<CommandType>& /*commands*/) {}

} // namespace lather
