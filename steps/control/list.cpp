#include "steps/builtin.hpp"

namespace lather {

void add_control_steps(Registry& /*registry*/) {}

} // namespace lather
