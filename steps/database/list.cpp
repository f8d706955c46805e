#include "steps/builtin.hpp"

namespace lather {

void add_database_steps(Registry& /*registry*/) {}

} // namespace lather
