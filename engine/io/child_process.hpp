#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lather {

class Cancellation;

/// A program and its arguments. No shell reads them, so each arrives as it is.
struct ChildCommand {
    std::vector<std::string> words; ///< the program first, which is looked for on PATH unless it has a slash
    std::string folder;             ///< to run in; empty for the current one
    std::vector<std::pair<std::string, std::string>> environment; ///< added to this process's
};

enum class ChildStream { Output, Errors };
using ChildListener = std::function<void(ChildStream, std::string_view bytes)>;

/// Runs a program to its end, with no input and no terminal, and hands over what it writes as it comes.
/// Gives its exit status, or 128 and the number of the signal that ended it. Throws Error if it cannot start.
/// On a stop, or if `listen` throws, the program and all that it started get SIGTERM, and half a second later SIGKILL.
int run_child(const ChildCommand& command, const ChildListener& listen, const Cancellation& cancellation);

} // namespace lather
