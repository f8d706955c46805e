#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lather {

class Cancellation;

/// Repeated NAME=VALUE arguments, in order.
using Assignments = std::vector<std::pair<std::string, std::string>>;

/// Where a command names its arguments. It keeps the parsing library, which is slow to compile, in one file.
/// A `name` is "--long" or "-s,--long" for an option, and a word such as "FILE" for a positional argument.
class Arguments {
public:
    using Text = std::string_view;

    virtual ~Arguments() = default;

    virtual void required(Text name, std::string& value, Text help) = 0;
    virtual void required(Text name, std::vector<std::string>& values, Text help) = 0;
    /// The value that the variable holds now is the default.
    virtual void optional(Text name, std::string& value, Text help) = 0;
    virtual void optional(Text name, std::int64_t& value, Text help) = 0;
    virtual void optional(Text name, std::optional<std::int64_t>& value, Text help) = 0;
    virtual void optional(Text name, double& value, Text help) = 0;
    virtual void optional(Text name, std::vector<std::string>& values, Text help) = 0;
    virtual void optional(Text name, Assignments& values, Text help) = 0;
    virtual void choice(Text name, std::string& value, std::vector<std::string> choices, Text help) = 0;
    virtual void flag(Text name, bool& value, Text help) = 0;
};

/// One subcommand. An Error that it throws is printed, and ends the program with exit code 1.
class Command {
public:
    virtual ~Command() = default;

    virtual void describe(Arguments& arguments) = 0;
    /// Gives the exit code. Ctrl-C and SIGTERM request `stop`.
    virtual int run(const Cancellation& stop) = 0;
};

struct CommandType {
    std::string_view name; ///< one word, or two such as "user add"
    std::string_view summary;
    std::unique_ptr<Command> command;
};

} // namespace lather
