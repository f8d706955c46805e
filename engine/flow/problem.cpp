#include "engine/flow/problem.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {

std::string Problem::describe(std::string_view top_file) const {
    return fmt::format("{}{}: {}{}", file.empty() ? top_file : file, line > 0 ? fmt::format(":{}", line) : "",
                       step.empty() ? "" : fmt::format("{} {}: ", in_job ? "entry" : "step", in_quotes(step)), message);
}

} // namespace lather
