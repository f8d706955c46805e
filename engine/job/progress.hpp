// How far a job and its sub-jobs have come: all that a later run needs in order to go on from there.
#pragma once

#include "engine/base/variables.hpp"
#include "engine/step/result.hpp"

#include <list>
#include <mutex>

namespace lather {

/// An entry that is due, on top of a stack of them. Stacks share what lies below, so keeping one costs nothing.
struct DueEntry {
    std::string name;
    int copy = 0;
    Result result; ///< what it is handed
    std::shared_ptr<const DueEntry> below;
    std::size_t height = 1;
    bool doomed = false; ///< the stack holds an entry that leads to an Abort

    mutable std::uint64_t saved_as = 0; ///< for the keeper
};

struct JobProgress;

/// Within an entry that runs a child, perhaps once for each row.
struct EntryProgress {
    std::size_t runs_done = 0;
    Result so_far;
    std::shared_ptr<JobProgress> child;
};

struct BranchProgress {
    std::shared_ptr<const DueEntry> due;
    EntryProgress entry; ///< of the top one
    /// While parallel branches run ahead of what is due: the sum of those that have finished, and the others.
    std::optional<Result> joined;
    std::list<BranchProgress> branches;
};

struct JobProgress {
    Variables variables; ///< those that entries and steps have set
    BranchProgress main;

    bool has_begun() const { return main.due || main.joined; }
};

/// Holds the progress of a top job. This class only holds it in memory.
class ProgressKeeper {
public:
    virtual ~ProgressKeeper() = default;

    JobProgress& progress() { return progress_; }

    /// Every change goes through here. Safe on any thread.
    template <class Change> void record(Change change) {
        const std::lock_guard lock(mutex_);
        change();
        save();
    }

protected:
    virtual void save() noexcept {}

private:
    std::mutex mutex_;
    JobProgress progress_;
};

} // namespace lather
