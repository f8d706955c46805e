#include "steps/builtin.hpp"

namespace lather {

void add_soap_steps(Registry& /*registry*/) {}

} // namespace lather
