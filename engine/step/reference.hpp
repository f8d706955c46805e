#pragma once

#include "engine/step/entry.hpp"

namespace lather {

/// What a step's spec says of one option.
struct OptionInfo {
    std::string path; ///< from the <step> element; "[]" follows an element that repeats
    std::string kind; ///< such as "Y or N", or the choices
    std::string default_value;
    std::string help;
    bool supported = true;
};

/// In the order in which the step names them.
std::vector<OptionInfo> list_options(const StepType& type);
std::vector<OptionInfo> list_options(const EntryType& type);

} // namespace lather
