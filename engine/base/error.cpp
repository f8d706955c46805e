#include "engine/base/error.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace lather {

void Error::add_context(std::string_view place) {
    message_ = fmt::format("{}: {}", place, message_);
}

Error system_failure(std::string_view action) {
    const int code = errno;
    return Error(fmt::format("{}: {}", action, std::generic_category().message(code)));
}

} // namespace lather
