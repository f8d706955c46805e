#pragma once

#include <atomic>
#include <cstddef>

namespace lather {

/// The memory that the sorts, hash tables and queues of one run may hold together. Safe on any thread.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

    /// What the machine has, or the container if that is less.
    static std::size_t machine_memory();

    std::size_t limit() const { return limit_; }

private:
    friend class Reservation;

    std::size_t limit_;
    std::atomic<std::size_t> used_ = 0;
};

/// One holder's part of a budget, given back on destruction.
class Reservation {
public:
    explicit Reservation(MemoryBudget& budget) : budget_(budget) {}
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() { release(); }

    /// False, changing nothing, if the budget lacks the room: time to spill.
    /// A sixteenth of the budget is granted whatever others hold, so no holder is starved into tiny spills.
    [[nodiscard]] bool try_resize(std::size_t bytes);
    [[nodiscard]] bool try_grow(std::size_t bytes) { return try_resize(size_ + bytes); }
    /// Takes or gives back memory without asking, for what cannot be spilled.
    void resize(std::size_t bytes);
    void release() { resize(0); }
    std::size_t size() const { return size_; }

private:
    MemoryBudget& budget_;
    std::size_t size_ = 0;
};

} // namespace lather
