#include "engine/io/path_map.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace lather {
namespace {

struct Mapping {
    std::string from;
    std::string to;
    bool any_case = false;
};

/// With single forward slashes, and none at the end.
std::string tidied(std::string_view path) {
    std::string tidy;
    for (const char character : path) {
        if (character != '/' && character != '\\') {
            tidy += character;
        } else if (!tidy.ends_with('/')) {
            tidy += '/';
        }
    }
    return tidy.ends_with('/') ? tidy.substr(0, tidy.size() - 1) : tidy;
}

bool covers(const Mapping& mapping, std::string_view path) {
    const std::string_view start = path.substr(0, mapping.from.size());
    return (mapping.any_case ? same_name(start, mapping.from) : start == mapping.from) &&
           (path.size() == start.size() || path[start.size()] == '/');
}

void add(std::vector<Mapping>& mappings, std::string_view text) {
    const std::size_t sign = text.find('=');
    const std::string_view from = trimmed(text.substr(0, sign));
    const std::string_view to = sign == std::string_view::npos ? "" : trimmed(text.substr(sign + 1));
    if (tidied(from).empty() || to.empty()) {
        throw Error(fmt::format("{} is no path mapping: write FROM=TO, as in C:/etl=/srv/etl", in_quotes(text)));
    }
    mappings.push_back({tidied(from), tidied(std::filesystem::absolute(to).string()),
                        is_windows_path(from) || is_windows_path(tidied(from) + '/')});
    // A path may be resolved more than once, and must then stay where it is.
    for (const Mapping& first : mappings) {
        if (std::ranges::any_of(mappings, [&](const Mapping& second) {
                return covers(second, first.to) || covers({first.to}, second.from);
            })) {
            throw Error(
                fmt::format("paths cannot be mapped to {}, which overlaps a path that is itself mapped", first.to));
        }
    }
}

void add_all(std::vector<Mapping>& mappings, std::string_view list) {
    for (const std::string_view each : split(list, ';')) {
        if (!trimmed(each).empty()) {
            add(mappings, each);
        }
    }
}

std::vector<Mapping>& process_mappings() {
    static std::vector<Mapping> mappings = within("LATHER_MAP_PATH", [] {
        std::vector<Mapping> listed;
        const Variables variables = Variables::of_this_machine();
        add_all(listed, variables.expand(variables.find("LATHER_MAP_PATH").value_or("")));
        return listed;
    });
    return mappings;
}

} // namespace

void add_path_mappings(std::string_view list) {
    add_all(process_mappings(), list);
}

std::optional<std::string> mapped_path(std::string_view path) {
    const std::string tidy = process_mappings().empty() ? "" : tidied(path);
    const Mapping* best = nullptr;
    for (const Mapping& mapping : process_mappings()) {
        if (covers(mapping, tidy) && (!best || mapping.from.size() >= best->from.size())) {
            best = &mapping;
        }
    }
    if (!best) {
        return std::nullopt;
    }
    return best->to + tidy.substr(best->from.size()) + (path.ends_with('/') || path.ends_with('\\') ? "/" : "");
}

bool is_windows_path(std::string_view path) {
    return path.starts_with("\\\\") || (path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 &&
                                        path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

} // namespace lather
