#include "cli/commands.hpp"

namespace lather {

CommandType call_command();
CommandType wsdl_command();

void add_soap_commands(std::vector<CommandType>& commands) {
    commands.push_back(wsdl_command());
    commands.push_back(call_command());
}

} // namespace lather
