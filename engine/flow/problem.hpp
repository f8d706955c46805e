#pragma once

#include "engine/base/error.hpp"

#include <string>

namespace lather {

/// Something wrong, or likely wrong, at one place of a transformation or job.
struct Problem {
    std::string message;
    std::string step; ///< or job entry; empty if it concerns the whole file
    int line = 0;
    std::string lacking; ///< what Lather would need in order to run this, if the file itself is right
    bool is_warning = false;
    std::string file; ///< where it lies, if that may be a child's
    bool in_job = false;

    /// "FILE:LINE: step 'NAME': message"
    std::string describe(std::string_view top_file) const;
};

/// A transformation or job that cannot run as it is written.
class Refusal : public Error {
public:
    Refusal(std::string_view file, Problem problem) : Error(problem.describe(file)), problem(std::move(problem)) {
        if (this->problem.file.empty()) {
            this->problem.file = file;
        }
    }

    Problem problem;
};

} // namespace lather
