#include "cli/commands.hpp"

namespace lather {

void add_service_commands(std::vector<CommandType>& /*commands*/) {}

} // namespace lather
