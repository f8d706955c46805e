#pragma once

#include "engine/step/result.hpp"

#include <mutex>

namespace lather {

/// The rows and files that the steps of a run leave for its caller. Get it with Environment::shared.
class SharedResult {
public:
    void add(ResultFile file) {
        const std::lock_guard lock(mutex_);
        result_.files.add(std::move(file));
    }
    void add(const ResultRows& rows) {
        const std::lock_guard lock(mutex_);
        result_.rows.add(rows);
        has_rows_ = true;
    }
    /// Once the steps have ended: the result, and whether any step gave rows, if only none.
    std::pair<Result, bool> taken() { return {std::move(result_), has_rows_}; }

private:
    std::mutex mutex_;
    Result result_;
    bool has_rows_ = false;
};

} // namespace lather
