#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/data/memory.hpp"

namespace lather {

/// What long work on many rows needs of its run. A step makes one with `Workspace(binding)`.
struct Workspace {
    template <class Run>
    requires requires(const Run& run) { run.memory(); }
    explicit Workspace(const Run& run)
        : memory(run.memory()), cancellation(run.cancellation()), batch_rows(run.batch_rows()) {}

    MemoryBudget& memory;
    const Cancellation& cancellation;
    std::size_t batch_rows;
};

} // namespace lather
