#pragma once

#include <functional>
#include <memory>

namespace lather {

/// Spreads tasks over the idle cores, and finishes them in the order given. For one owning thread.
/// A task must not wait for anything. Threads start with the second task, so small jobs pay for none.
class OrderedWork {
public:
    /// What a task leaves for the owner to do, in order.
    using Sequel = std::function<void()>;

    OrderedWork();
    OrderedWork(const OrderedWork&) = delete;
    OrderedWork& operator=(const OrderedWork&) = delete;
    /// Waits for running tasks, and drops the rest.
    ~OrderedWork();

    /// Runs `task` on any thread. Meanwhile it runs the sequels that are due, and rethrows what their tasks threw.
    /// While too many tasks are under way, the caller works on them too.
    void add(std::function<Sequel()> task);
    /// Runs all that is left.
    void drain();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lather
