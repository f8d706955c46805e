// Kettle's trimming. Blanks are Java's white space, which has the ideographic space but no non-breaking one.
#pragma once

#include "engine/value/field.hpp"

namespace lather {

std::string_view trim_left(std::string_view text);
std::string_view trim_right(std::string_view text);

inline std::string_view trim(std::string_view text, Trim ends) {
    const auto may_be_blank = [](char byte) { return static_cast<signed char>(byte) <= ' '; };
    if ((ends == Trim::Left || ends == Trim::Both) && !text.empty() && may_be_blank(text.front())) {
        text = trim_left(text);
    }
    if ((ends == Trim::Right || ends == Trim::Both) && !text.empty() && may_be_blank(text.back())) {
        text = trim_right(text);
    }
    return text;
}

/// Empty, or nothing but blanks.
inline bool only_blanks(std::string_view text) {
    return trim(text, Trim::Left).empty();
}

} // namespace lather
