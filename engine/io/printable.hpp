#pragma once

#include "engine/io/terminal_text.hpp"

namespace lather {

/// The text with its control characters spelled out.
inline std::string printable(std::string_view text) {
    std::string shown;
    append_for_terminal(shown, text);
    return shown;
}

} // namespace lather
