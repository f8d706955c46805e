#pragma once

#include "engine/document/node.hpp"

#include <functional>

namespace lather {

class Spec;

/// Adds the options that `describe` names to a step's element, so that OptionReader reads the same values back.
/// A secret is obscured, unless it is a variable.
void write_options(Node& step, const std::function<void(Spec&)>& describe);

} // namespace lather
