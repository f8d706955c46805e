#include "steps/builtin.hpp"

namespace lather {

void add_web_steps(Registry& /*registry*/) {}

} // namespace lather
