#include "cli/commands.hpp"

namespace lather {

void add_soap_commands(std::vector<CommandType>& /*commands*/) {}

} // namespace lather
