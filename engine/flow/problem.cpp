#include "engine/flow/problem.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {

std::string Problem::describe(std::string_view file) const {
    return fmt::format("{}{}: {}{}", file, line > 0 ? fmt::format(":{}", line) : "",
                       step.empty() ? "" : fmt::format("step {}: ", in_quotes(step)), message);
}

} // namespace lather
