#include "steps/builtin.hpp"

namespace lather {

void add_groups_steps(Registry& /*registry*/) {}

} // namespace lather
