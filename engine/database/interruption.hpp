// Ways to stop client libraries whose calls block.
#pragma once

#include "engine/base/cancellation.hpp"

#include <functional>
#include <mutex>
#include <thread>

namespace lather {

/// Runs `work` on a thread of its own and waits for it. At a stop it throws Cancelled and leaves the thread behind,
/// so `work` must own all that it uses.
void run_abandonable(const Cancellation& stop, std::function<void()> work);

/// The same, for a courtesy such as telling a server to stop: it waits half a second at most, and ignores failure.
void run_briefly(std::function<void()> work) noexcept;

/// Calls `interrupt` from another thread if a stop is requested during a call.
class Interrupter {
public:
    explicit Interrupter(std::function<void()> interrupt);

    template <class Call> auto during(const Cancellation& stop, Call&& call) {
        watch(&stop);
        auto result = std::forward<Call>(call)();
        watch(nullptr);
        return result;
    }

private:
    void watch(const Cancellation* stop) {
        const std::scoped_lock lock(mutex_);
        watched_ = stop;
    }

    std::mutex mutex_;
    const Cancellation* watched_ = nullptr;
    std::jthread watcher_;
};

} // namespace lather
