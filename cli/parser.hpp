#pragma once

#include "cli/command.hpp"

#include <span>

namespace lather {

/// Runs the command that `words` ask for, and gives its exit code: 0 for --help, and 2 for a malformed command line.
int parse_and_run(std::span<const CommandType> commands, std::span<const char* const> words, const Cancellation& stop);

} // namespace lather
