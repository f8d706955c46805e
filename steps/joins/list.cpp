#include "steps/builtin.hpp"

namespace lather {

void add_joins_steps(Registry& /*registry*/) {}

} // namespace lather
