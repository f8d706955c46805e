#include "engine/base/thread_pool.hpp"

#include <algorithm>
#include <utility>

namespace lather {

ThreadPool::~ThreadPool() {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    has_task_.notify_all();
}

void ThreadPool::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        has_task_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
        if (tasks_.empty()) {
            return;
        }
        perform(tasks_.begin(), lock);
        ++idle_;
    }
}

void ThreadPool::perform(const std::deque<Task>::iterator& place, std::unique_lock<std::mutex>& lock) {
    Task task = std::move(*place);
    tasks_.erase(place);
    lock.unlock();
    std::exchange(task.work, nullptr)();
    lock.lock();
    if (--task.group->running_ == 0) {
        task.group->ended_.notify_all();
    }
}

void TaskGroup::add(std::function<void()> work) {
    std::unique_lock lock(pool_.mutex_);
    if (pool_.idle_ == 0) {
        pool_.threads_.emplace_back(&ThreadPool::serve, &pool_);
    } else {
        --pool_.idle_;
    }
    pool_.tasks_.push_back({std::move(work), this});
    ++running_;
    lock.unlock();
    pool_.has_task_.notify_one();
}

void TaskGroup::wait() {
    std::unique_lock lock(pool_.mutex_);
    // On a busy machine it is quicker to do a task than to wait for its thread to wake.
    const auto unstarted = [&] { return std::ranges::find(pool_.tasks_, this, &ThreadPool::Task::group); };
    for (auto task = unstarted(); task != pool_.tasks_.end(); task = unstarted()) {
        ++pool_.idle_;
        pool_.perform(task, lock);
    }
    ended_.wait(lock, [&] { return running_ == 0; });
}

} // namespace lather
