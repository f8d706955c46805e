#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/flow/scope.hpp"
#include "engine/job/job.hpp"
#include "engine/job/progress.hpp"

#include <atomic>
#include <deque>

namespace lather {

struct JobState;

/// Where one job's progress is kept.
struct Bookmark {
    ProgressKeeper& keeper;
    JobProgress& progress;
    JobState* caller = nullptr; ///< the job that is resumed along with it
};

/// What the branches and entries of one running job share.
struct JobState {
    JobState(const Job& job, const Registry& registry, RunOptions options, Bookmark bookmark, bool checking)
        : job(job), scope(job, registry, std::move(options), checking), bookmark(bookmark) {}

    /// Changes the progress, and notes the variables with it: also the callers', which this job may have set.
    template <class Change> void record(Change change) {
        bookmark.keeper.record([&] {
            change();
            for (JobState* state = this; state; state = state->bookmark.caller) {
                state->bookmark.progress.variables = state->scope.assigned_variables();
            }
        });
    }

    void abort() {
        aborted = true;
        cancellation.request();
    }

    const Job& job;
    Scope scope;
    const Bookmark bookmark;
    Cancellation cancellation;
    std::atomic<bool> aborted = false;
    std::atomic<std::size_t> running_branches = 0;

    std::mutex mutex; ///< guards `history`
    std::deque<EntryOutcome> history;
};

/// Follows the hops from the start, or from where the progress stands.
Result run_branches(JobState& state);

/// As run_job.
Result run_job_at(const Job& job, const Registry& registry, RunOptions options, const Cancellation& stop,
                  Bookmark bookmark);

} // namespace lather
