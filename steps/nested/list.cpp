#include "steps/builtin.hpp"

namespace lather {

void add_nested_steps(Registry& /*registry*/) {}

} // namespace lather
