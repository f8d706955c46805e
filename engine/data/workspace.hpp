#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/data/memory.hpp"

#include <algorithm>

namespace lather {

/// What long work on many rows needs of its run. A step makes one with `Workspace(binding)`.
struct Workspace {
    template <class Run>
    requires requires(const Run& run) { run.memory(); }
    explicit Workspace(const Run& run)
        : memory(run.memory()), cancellation(run.cancellation()), batch_rows(run.batch_rows()) {}

    /// Batches of wide rows are cut short at about this size, because many may wait in queues.
    std::size_t batch_bytes() const {
        constexpr std::size_t kilobyte = 1024;
        return std::clamp(memory.limit() / 128, 16 * kilobyte, 1024 * kilobyte);
    }

    MemoryBudget& memory;
    const Cancellation& cancellation;
    std::size_t batch_rows;
};

} // namespace lather
