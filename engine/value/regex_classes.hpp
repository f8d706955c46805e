// The character classes of Java's regular expressions. Only the regex files include this, as it brings ICU along.
#pragma once

#include "engine/value/regex.hpp"

#include <unicode/uniset.h>

namespace lather {

/// What \d, \s, \w, \h, \v or their capitals stand for. Nothing for another letter.
std::optional<icu::UnicodeSet> shorthand_class(char32_t letter, const RegexFlags& flags);
/// What \p{name} stands for. Throws ValueError for an unknown name.
icu::UnicodeSet named_class(std::string_view name, const RegexFlags& flags);
/// The characters from `first` to `last`, with their other cases where the flags ask for them.
icu::UnicodeSet range_class(char32_t first, char32_t last, const RegexFlags& flags);
/// As a pattern that lists the ranges by number.
std::string class_pattern(icu::UnicodeSet characters);

} // namespace lather
