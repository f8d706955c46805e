#pragma once

#include "engine/base/error.hpp"

namespace lather {

/// The value of an option that must not be empty. `what` names the option in the Error.
inline const std::string& required(const std::string& value, std::string_view what) {
    return value.empty() ? throw Error(std::string(what) + " is not given") : value;
}

} // namespace lather
