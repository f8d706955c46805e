#include "engine/database/interruption.hpp"

#include <condition_variable>
#include <future>

namespace lather {
namespace {

constexpr std::chrono::milliseconds glance(100);

/// Work on a thread of its own. A thread that is done is joined, so that it cannot race with the libraries' clean-up
/// at exit; one that is still busy is left behind.
class Errand {
public:
    explicit Errand(std::function<void()> work) {
        std::packaged_task<void()> task(std::move(work));
        done_ = task.get_future().share();
        thread_ = std::thread(std::move(task));
    }
    ~Errand() { ends_within({}) ? thread_.join() : thread_.detach(); }

    bool ends_within(std::chrono::milliseconds time) const { return done_.wait_for(time) == std::future_status::ready; }
    void rethrow() const { done_.get(); }

private:
    std::shared_future<void> done_;
    std::thread thread_;
};

} // namespace

void run_abandonable(const Cancellation& stop, std::function<void()> work) {
    const Errand errand(std::move(work));
    while (!errand.ends_within(glance)) {
        stop.check();
    }
    errand.rethrow();
}

void run_briefly(std::function<void()> work) noexcept {
    try {
        Errand(std::move(work)).ends_within(5 * glance);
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
