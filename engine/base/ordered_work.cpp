#include "engine/base/ordered_work.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace lather {
namespace {

std::size_t helper_count() {
    // The owner's own share of the work limits what more threads could add.
    constexpr int most = 6;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min(CPU_COUNT(&cores) - 1, most) : 0;
}

} // namespace

struct OrderedWork::State {
    struct Slot {
        std::function<Sequel()> task;
        Sequel sequel; ///< set once the task is done
    };

    const std::size_t helpers = helper_count();
    std::mutex mutex;
    std::condition_variable task_added;
    std::condition_variable task_done;
    std::deque<Slot> slots;
    std::size_t started = 0; ///< of the slots, from the front
    bool closing = false;
    std::vector<std::jthread> threads;

    void run_next(std::unique_lock<std::mutex>& lock) {
        Slot& slot = slots[started++];
        lock.unlock();
        Sequel sequel;
        try {
            sequel = std::exchange(slot.task, {})();
        } catch (...) {
            sequel = [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
        lock.lock();
        slot.sequel = std::move(sequel);
        task_done.notify_one();
    }

    void help() {
        std::unique_lock lock(mutex);
        while (!closing) {
            if (started < slots.size()) {
                run_next(lock);
            } else {
                task_added.wait(lock);
            }
        }
    }

    void finish_until(std::size_t most_left) {
        std::unique_lock lock(mutex);
        while (!slots.empty() && (slots.front().sequel || slots.size() > most_left)) {
            if (slots.front().sequel) {
                Sequel sequel = std::move(slots.front().sequel);
                slots.pop_front();
                --started;
                lock.unlock();
                std::exchange(sequel, {})();
                lock.lock();
            } else if (started < slots.size()) {
                run_next(lock);
            } else {
                task_done.wait(lock);
            }
        }
    }
};

OrderedWork::OrderedWork() : state_(std::make_unique<State>()) {}

OrderedWork::~OrderedWork() {
    const std::lock_guard lock(state_->mutex);
    state_->closing = true;
    state_->task_added.notify_all();
}

void OrderedWork::add(std::function<Sequel()> task) {
    {
        const std::lock_guard lock(state_->mutex);
        state_->slots.push_back({std::move(task)});
        if (state_->slots.size() - state_->started > 1 && state_->threads.size() < state_->helpers) {
            state_->threads.emplace_back([state = state_.get()] { state->help(); });
        }
    }
    state_->task_added.notify_one();
    state_->finish_until(3 * state_->helpers);
}

void OrderedWork::drain() {
    state_->finish_until(0);
}

} // namespace lather
