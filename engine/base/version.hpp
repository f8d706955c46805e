#pragma once

#include <string_view>

namespace lather {

std::string_view lather_version();

/// The Kettle whose results Lather gives.
inline constexpr std::string_view kettle_version = "9.2";

} // namespace lather
