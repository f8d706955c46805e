#pragma once

#include "engine/value/regex.hpp"

namespace lather {

/// A Java pattern with its flags, classes and anchors spelled out, so that ICU and PCRE2 both read it as Java does.
struct PlainPattern {
    std::string text;
    std::vector<std::string> group_names; ///< of the groups from 1 on; empty for one that has none
    /// What the pattern stands for if it is just a text, to be matched under the flags it was given.
    std::optional<std::string> literal;
    bool has_large_class = false; ///< such as \p{L}
};

/// Throws a ValueError that says what is wrong. Misplaced quantifiers are left for the engine to find.
PlainPattern spell_out(std::string_view java_pattern, RegexFlags flags);

} // namespace lather
