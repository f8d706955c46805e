#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lather {

/// How many entries past the last one find_bytes may overwrite.
inline constexpr std::size_t find_bytes_slack = 64;

/// Lists each position in `text` that holds one of four bytes, in order, and gives the end of the list.
std::uint32_t* find_bytes(std::string_view text, std::array<char, 4> wanted, std::uint32_t* positions);

} // namespace lather
