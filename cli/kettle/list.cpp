#include "cli/commands.hpp"

namespace lather {

void add_kettle_commands(std::vector<CommandType>& /*commands*/) {}

} // namespace lather
