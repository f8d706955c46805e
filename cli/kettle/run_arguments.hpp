#pragma once

#include "cli/command.hpp"
#include "engine/flow/run.hpp"

namespace lather {

/// The arguments of every command that loads a transformation or job in order to run it.
struct RunArguments {
    std::string file;
    Assignments parameters;
    Assignments variables;
    std::vector<std::string> positional;
    std::vector<std::string> path_mappings;
    std::string level = "Basic";
    std::string memory;
    std::int64_t batch_rows = static_cast<std::int64_t>(RunOptions().batch_rows);

    void describe(Arguments& arguments);
    /// Throws Error for a parameter that the file does not declare.
    RunOptions options_for(const Definition& definition) const;
};

inline constexpr std::string_view map_path_help = "FROM=TO: reads and writes under TO what the files put under FROM.";

/// This machine's variables, with those of --var on top.
Variables variables_with(const Assignments& given);

/// "512M", "2G" or a number of bytes. Throws Error.
std::size_t parse_memory_size(std::string_view text);

/// As Pan spells it, "2024/01/31 10:20:30", or in ISO 8601.
Instant parse_replay_date(std::string text);

/// Throws unless it is Kettle's built-in one, or empty.
void require_local_run_configuration(std::string_view name);

} // namespace lather
