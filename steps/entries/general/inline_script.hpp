#pragma once

#include "engine/base/variables.hpp"

namespace lather {

struct InlineScript {
    std::string text;
    /// Environment variables that the text refers to.
    std::vector<std::pair<std::string, std::string>> values;
};

/// Replaces Kettle's variables in a script. They often hold row values, so one that a shell would read as code is
/// not pasted in: the script refers to it instead. Only a value that is the same in `trusted` is pasted regardless.
/// Throws Error where no reference is possible: in another language, or in a quoted here-document.
InlineScript expand_script(std::string_view script, const Variables& variables, const Variables& trusted);

} // namespace lather
