#pragma once

#include "engine/step/environment.hpp"

#include <functional>

namespace lather {

/// One of the things that Get system info can tell.
struct SystemFact {
    std::string code;
    Type type = Type::None;
    std::function<Value(const Environment&)> value;
    bool varies = false; ///< during a run
};

/// The first is the empty choice, which gives null.
const std::vector<SystemFact>& system_facts();

} // namespace lather
