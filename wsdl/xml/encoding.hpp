#pragma once

#include <string>
#include <string_view>

namespace lather::xml {

/// Throws Error for an unknown charset, and for bytes that are invalid in it.
std::string to_utf8(std::string bytes, const std::string& charset);

} // namespace lather::xml
