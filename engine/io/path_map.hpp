// Redirects the paths of another machine, such as C:\etl, for the whole process. local_path applies it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lather {

/// "FROM=TO;FROM=TO", on top of those that LATHER_MAP_PATH lists in kettle.properties. Call it before any run starts.
void add_path_mappings(std::string_view list);

/// By the longest FROM that the path lies under, with either slash. In a Windows FROM, letter case does not count.
std::optional<std::string> mapped_path(std::string_view path);

/// Whether it starts with a drive or with \\.
bool is_windows_path(std::string_view path);

} // namespace lather
