#include "cli/kettle/run_arguments.hpp"

#include "engine/base/log_setup.hpp"
#include "engine/base/text.hpp"
#include "engine/io/path_map.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace lather {

void RunArguments::describe(Arguments& arguments) {
    arguments.required("FILE", file, "A .ktr or .kjb file, or its JSON form.");
    arguments.optional("ARGUMENT", positional, "Positional arguments, which Get system info reads.");
    arguments.optional("-p,--param", parameters, "The value of a named parameter.");
    arguments.optional("--var", variables, "A variable, on top of those in kettle.properties.");
    arguments.optional("--map-path", path_mappings, map_path_help);
    arguments.choice("--level", level, {"Nothing", "Error", "Minimal", "Basic", "Detailed", "Debug", "Rowlevel"},
                     "How much to log.");
    arguments.optional("--memory", memory,
                       "Past this much, such as 512M, steps spill to disk. Default: half of the machine's.");
    arguments.optional("--batch-size", batch_rows, "Rows in a batch. It never changes the result.");
}

RunOptions RunArguments::options_for(const Definition& definition) const {
    constexpr std::int64_t most_batch_rows = 1'000'000;
    if (batch_rows < 1 || batch_rows > most_batch_rows) {
        throw Error(fmt::format("--batch-size must be 1 to {}", most_batch_rows));
    }
    std::ranges::for_each(path_mappings, add_path_mappings);
    std::vector<std::string> declared;
    for (const NamedParameter& parameter : definition.parameters()) {
        declared.push_back(parameter.name);
    }
    for (const auto& [name, value] : parameters) {
        if (std::find(declared.begin(), declared.end(), name) == declared.end()) {
            throw Error(fmt::format("{} declares no parameter {}{}; for a variable, use --var", definition.origin(),
                                    in_quotes(name), suggest_names(name, declared)));
        }
    }
    return {
        .variables = variables_with(variables),
        .parameters = parameters,
        .arguments = positional,
        .level = log_level_named(level).value(),
        .batch_rows = static_cast<std::size_t>(batch_rows),
        .memory = memory.empty() ? 0 : parse_memory_size(memory),
    };
}

Variables variables_with(const Assignments& given) {
    Variables variables = Variables::of_this_machine();
    for (const auto& [name, value] : given) {
        variables.set(name, value);
    }
    return variables;
}

std::size_t parse_memory_size(std::string_view text) {
    constexpr double largest = 1e18;
    double size = 0;
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), size).ptr;
    const std::string unit = ascii_lower(trimmed(text.substr(end - text.data())));
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        if ((unit == prefix || unit == prefix + "b" || unit == prefix + "ib") && size >= 1 && size < largest) {
            return static_cast<std::size_t>(size);
        }
        size *= 1024;
    }
    throw Error(fmt::format("{} is not a size such as 512M or 2G", in_quotes(text)));
}

Instant parse_replay_date(std::string text) {
    std::replace(text.begin(), text.end(), '/', '-');
    return within("the replay date", [&] { return iso::parse_instant(text, Zone::local()); });
}

void require_local_run_configuration(std::string_view name) {
    if (!name.empty() && !same_name(name, "Pentaho local")) {
        throw Error(fmt::format("Lather has no run configuration {}, only 'Pentaho local'", in_quotes(name)));
    }
}

} // namespace lather
