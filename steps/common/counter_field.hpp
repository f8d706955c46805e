#pragma once

#include "engine/value/default_masks.hpp"

namespace lather {

/// The Integer in which Kettle's steps count rows.
inline Field counter_field(std::string name, const Conventions& conventions) {
    constexpr int digits = 10;
    return made_field(std::move(name), Type::Integer, conventions, digits, 0);
}

} // namespace lather
