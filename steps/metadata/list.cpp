#include "steps/builtin.hpp"

namespace lather {

void add_metadata_steps(Registry& /*registry*/) {}

} // namespace lather
