#pragma once

#include "gateway/call/options.hpp"

namespace lather {

class Cancellation;

/// Writes a transformation whose one step, a SoapInput, makes the call.
void save_as_transformation(PagedCallOptions options, const std::string& path, const Cancellation& stop);

} // namespace lather
