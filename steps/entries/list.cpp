#include "steps/builtin.hpp"

namespace lather {

void add_entries(Registry& /*registry*/) {}

} // namespace lather
