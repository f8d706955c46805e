#pragma once

#include <string>
#include <string_view>

namespace lather {

/// Appends UTF-8 text so that a terminal shows it and obeys none of it: control characters are spelled as \n or
/// \u001B. Gives the number of columns that it takes, two for each wide East Asian character.
std::size_t append_for_terminal(std::string& shown, std::string_view text);

} // namespace lather
