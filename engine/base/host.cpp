#include "engine/base/host.hpp"

#include "engine/base/error.hpp"
#include "engine/base/variables.hpp"

#include <unistd.h>

#include <array>

namespace lather {

std::string host_name(const Variables& variables) {
    std::array<char, 256> name{};
    if (gethostname(name.data(), name.size() - 1) != 0) {
        throw system_failure("cannot get the host's name");
    }
    const std::string chosen = variables.find("KETTLE_SYSTEM_HOSTNAME").value_or("");
    return chosen.empty() ? name.data() : chosen;
}

} // namespace lather
