#include "engine/database/interruption.hpp"

#include <condition_variable>
#include <future>

namespace lather {
namespace {

constexpr std::chrono::milliseconds glance(100);

std::future<void> start_detached(std::function<void()> work) {
    std::packaged_task<void()> task(std::move(work));
    std::future<void> done = task.get_future();
    std::thread(std::move(task)).detach();
    return done;
}

} // namespace

void run_abandonable(const Cancellation& stop, std::function<void()> work) {
    std::future<void> done = start_detached(std::move(work));
    while (done.wait_for(glance) != std::future_status::ready) {
        stop.check();
    }
    done.get();
}

void run_briefly(std::function<void()> work) noexcept {
    try {
        start_detached(std::move(work)).wait_for(5 * glance);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): with no thread to spare, the courtesy is skipped
    }
}

Interrupter::Interrupter(std::function<void()> interrupt)
    : watcher_([this, interrupt = std::move(interrupt)](const std::stop_token& ending) {
          std::condition_variable_any sleeper;
          std::unique_lock lock(mutex_);
          while (!sleeper.wait_for(lock, ending, glance, [&] { return ending.stop_requested(); })) {
              if (watched_ != nullptr && watched_->requested()) {
                  interrupt();
              }
          }
      }) {}

} // namespace lather
