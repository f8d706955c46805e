#pragma once

#include "engine/base/error.hpp"

namespace lather {

/// A field was looked for where there are none at all, as in a step that no hop leads to.
class NoFields : public Error {
public:
    using Error::Error;
};

} // namespace lather
