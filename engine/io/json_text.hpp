#pragma once

#include <string>
#include <string_view>

namespace lather {

/// Appends UTF-8 text as a JSON string, quotes included.
void append_json_string(std::string& json, std::string_view text);

} // namespace lather
