#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lather {

class TaskGroup;

/// Threads that are used again, because starting them is most of what a short run costs.
class ThreadPool {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

private:
    friend class TaskGroup;

    struct Task {
        std::function<void()> work;
        TaskGroup* group;
    };

    void serve();
    void perform(const std::deque<Task>::iterator& place, std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable has_task_;
    std::deque<Task> tasks_;
    std::size_t idle_ = 0; ///< threads beyond one for each task
    bool closing_ = false;
    std::vector<std::jthread> threads_;
};

/// Tasks that each get a thread at once, so they may wait for anything. Safe on any thread.
class TaskGroup {
public:
    explicit TaskGroup(ThreadPool& pool) : pool_(pool) {}
    TaskGroup(const TaskGroup&) = delete;
    TaskGroup& operator=(const TaskGroup&) = delete;
    ~TaskGroup() { wait(); }

    /// `work` must not throw. Throws std::system_error if there is no thread to be had.
    void add(std::function<void()> work);
    /// Until all have ended, also those that they add.
    void wait();

private:
    friend class ThreadPool;

    ThreadPool& pool_;
    std::condition_variable ended_;
    std::size_t running_ = 0;
};

} // namespace lather
