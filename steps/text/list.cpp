#include "steps/builtin.hpp"

namespace lather {

void add_text_steps(Registry& /*registry*/) {}

} // namespace lather
