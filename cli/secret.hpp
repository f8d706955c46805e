#pragma once

#include <string>
#include <string_view>

namespace lather {

class Cancellation;

/// A password, which is never taken from the command line, where other users could see it: the value of the
/// environment variable, or else what the user types unseen at the terminal. With neither, it throws Error.
std::string read_secret(const char* variable, std::string_view prompt, const Cancellation& stop);

} // namespace lather
