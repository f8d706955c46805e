#pragma once

#include "engine/step/result.hpp"

#include <mutex>

namespace lather {

/// The rows and files that the steps of a run leave for its caller. Get it with Environment::shared.
class SharedResult {
public:
    template <class Change> void change(Change change) {
        const std::lock_guard lock(mutex_);
        change(result_);
    }

private:
    std::mutex mutex_;
    Result result_;
};

} // namespace lather
