#pragma once

#include <string>
#include <vector>

namespace lather {

class Cancellation;

/// Kettle's Pan: takes its flags, logs its lines, and gives its exit code.
int run_pan(const std::vector<std::string>& words, const Cancellation& stop);

} // namespace lather
