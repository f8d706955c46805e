#include "cli/commands.hpp"

namespace lather {

void add_metadata_commands(std::vector<CommandType>& /*commands*/) {}

} // namespace lather
