#include "steps/builtin.hpp"

namespace lather {

void add_files_steps(Registry& /*registry*/) {}

} // namespace lather
