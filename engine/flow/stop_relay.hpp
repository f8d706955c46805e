#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/base/thread_pool.hpp"

namespace lather {

/// While it lives, passes on a stop that is requested outside, perhaps by a signal handler.
class StopRelay {
public:
    /// `stop` is called on another thread.
    StopRelay(ThreadPool& threads, const Cancellation& outside, std::function<void()> stop);
    StopRelay(const StopRelay&) = delete;
    StopRelay& operator=(const StopRelay&) = delete;
    ~StopRelay() { over_.request(); }

private:
    Cancellation over_;
    TaskGroup watcher_;
};

} // namespace lather
