#pragma once

#include <string>

namespace lather {

class Variables;

/// KETTLE_SYSTEM_HOSTNAME, or else the machine's name.
std::string host_name(const Variables& variables);

} // namespace lather
