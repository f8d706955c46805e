// Kettle follows hops depth first, by recursion, and a job's result is that of the last entry to run.
// Here the entries that are due lie on a stack instead, so a loop takes no more memory the longer it runs.
#include "engine/base/text.hpp"
#include "engine/base/thread_pool.hpp"
#include "engine/job/entry_run.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

constexpr std::size_t most_due_entries = 10'000;
constexpr std::size_t most_branches = 1000;

using Stack = std::shared_ptr<const DueEntry>;
using BranchPlace = std::list<BranchProgress>::iterator;

Stack pushed(Stack below, const JobEntry& entry, Result result) {
    const std::size_t height = below ? below->height + 1 : 1;
    const bool doomed = entry.doomed || (below && below->doomed);
    return std::make_shared<DueEntry>(
        DueEntry{entry.name, entry.copy, std::move(result), std::move(below), height, doomed});
}

Result failed(JobState& job, const std::string& message) {
    job.scope.log.error(fmt::format("{}: {}", job.job.origin(), message));
    job.abort();
    return {.counters = {.errors = 1}};
}

/// Branches that run at the same time, each on a thread. As in Kettle, their results are summed, and only errors count.
class Fork {
public:
    /// `progress` has the sum so far, and the branches to run.
    Fork(JobState& job, BranchProgress& progress)
        : job_(job), progress_(progress), rows_handed_on_(progress.joined.value().rows) {}

    Result run();
    /// For a branch that ends by forking again: its own branches take its place, so that loops nest no forks.
    void replace(BranchPlace branch, const Result& result, std::list<BranchProgress> followers);

private:
    void start(std::list<BranchProgress>& branches, const std::function<void()>& with_change);
    void run_branch(BranchPlace branch);
    void add_to_sum(const Result& result);

    JobState& job_;
    BranchProgress& progress_;
    const ResultRows rows_handed_on_; ///< which every branch has, and the sum needs once
    ResultRows rows_added_last_;

    std::mutex mutex_;
    Result unfinished_; ///< the sum of the branches that a resumed job would run again
    TaskGroup threads_{job_.scope.threads()};
};

/// Entries that run one after another.
class Branch {
public:
    Branch(JobState& job, BranchProgress& progress) : job_(job), progress_(progress), due_(progress.due) {}
    Branch(JobState& job, Fork& fork, BranchPlace place) : Branch(job, *place) {
        fork_ = &fork;
        place_ = place;
    }

    /// The result of its last entry, or nothing if it has left its place in the fork to others.
    std::optional<Result> run() {
        std::optional<Result> last = progress_.joined ? Fork(job_, progress_).run() : Result();
        while (due_) {
            if (job_.cancellation.requested()) {
                last->stopped = true;
                break;
            }
            last = run_next();
        }
        return last;
    }

private:
    std::optional<Result> run_next() {
        const Stack next = due_;
        const JobEntry* const entry = job_.job.find(next->name, next->copy);
        if (!entry) {
            return failed(job_,
                          fmt::format("cannot resume at the entry {}, which it no longer has", in_quotes(next->name)));
        }
        // A job is resumed at the entry that failed, not at those that report the failure.
        const bool resumable = !next->doomed && next->result.counters.errors == 0;
        if (resumable && (progress_.due != next || progress_.joined)) {
            job_.record([&] { progress_ = {next}; });
        }
        due_ = next->below;

        const Log& log = job_.scope.log;
        const bool is_start = entry == &job_.job.entries().front();
        if (!is_start) {
            log.basic(fmt::format("Starting entry [{}]", entry->name));
        }
        Result result = EntryRun(job_, *entry, resumable ? &progress_.entry : nullptr).execute(next->result);
        if (!is_start) {
            log.basic(fmt::format("Finished job entry [{}] (result=[{}])", entry->name, result.succeeded));
        }
        return result.stopped ? result : follow_hops(*entry, std::move(result));
    }

    std::optional<Result> follow_hops(const JobEntry& entry, Result result) {
        std::vector<const JobEntry*> followers;
        for (const JobHop& hop : entry.hops) {
            if (hop.when != (result.succeeded ? JobHop::When::Failure : JobHop::When::Success)) {
                const JobEntry& follower = *followers.emplace_back(&job_.job.entries()[hop.to]);
                if (job_.scope.registry.job_entries.at(follower.type).type.earlier_errors == EarlierErrors::Cleared) {
                    result.counters.errors = 0;
                }
            }
        }
        result.entry_number += followers.empty() ? 0 : 1;
        if (entry.parallel && !followers.empty()) {
            return fork(followers, result);
        }
        for (auto follower = followers.rbegin(); follower != followers.rend(); ++follower) {
            due_ = pushed(due_, **follower, result);
        }
        if (due_ && due_->height > most_due_entries) {
            return failed(job_,
                          fmt::format("more than the limit of {} entries wait for a loop to end", most_due_entries));
        }
        return result;
    }

    std::optional<Result> fork(const std::vector<const JobEntry*>& followers, const Result& result) {
        BranchProgress forked{.due = due_, .joined = result};
        for (const JobEntry* const follower : followers) {
            forked.branches.push_back({pushed(nullptr, *follower, result)});
        }
        if (!result.succeeded || (due_ && due_->doomed) || std::ranges::any_of(followers, &JobEntry::doomed)) {
            return Fork(job_, forked).run();
        }
        if (fork_ && !due_) {
            fork_->replace(place_, result, std::move(forked.branches));
            return std::nullopt;
        }
        job_.record([&] { progress_ = std::move(forked); });
        return Fork(job_, progress_).run();
    }

    JobState& job_;
    BranchProgress& progress_;
    Stack due_;
    Fork* fork_ = nullptr;
    BranchPlace place_;
};

Result Fork::run() {
    std::list<BranchProgress> branches;
    start(branches, [&] { branches.swap(progress_.branches); });
    threads_.wait();
    Result sum = progress_.joined.value();
    sum.add(unfinished_);
    sum.succeeded = sum.succeeded && sum.counters.errors == 0;
    return sum;
}

void Fork::replace(BranchPlace branch, const Result& result, std::list<BranchProgress> followers) {
    start(followers, [&] {
        add_to_sum(result);
        progress_.branches.erase(branch);
    });
}

void Fork::start(std::list<BranchProgress>& branches, const std::function<void()>& with_change) {
    std::vector<BranchPlace> places;
    job_.record([&] {
        with_change();
        for (auto place = branches.begin(); place != branches.end(); ++place) {
            places.push_back(place);
        }
        progress_.branches.splice(progress_.branches.end(), branches);
    });
    try {
        for (const auto place : places) {
            if (job_.running_branches++ >= most_branches) {
                throw Error(fmt::format("more than the limit of {} would run at once", most_branches));
            }
            threads_.add([this, place] { run_branch(place); });
        }
    } catch (const std::exception& failure) {
        const std::lock_guard lock(mutex_);
        unfinished_.add(failed(job_, fmt::format("cannot start a parallel branch: {}", failure.what())));
    }
}

void Fork::run_branch(BranchPlace branch) {
    const std::optional<Result> result = Branch(job_, *this, branch).run();
    --job_.running_branches;
    if (result && (result->counters.errors > 0 || result->stopped)) {
        const std::lock_guard lock(mutex_);
        unfinished_.add(*result);
    } else if (result) {
        job_.record([&] {
            add_to_sum(*result);
            progress_.branches.erase(branch);
        });
    }
}

void Fork::add_to_sum(const Result& result) {
    Result& sum = progress_.joined.value();
    sum.add(result);
    if (result.rows != rows_handed_on_ && result.rows != rows_added_last_) {
        sum.rows.add(rows_added_last_ = result.rows);
    }
}

} // namespace

Result run_branches(JobState& state) {
    BranchProgress& main = state.bookmark.progress.main;
    for (bool resumes = state.bookmark.progress.has_begun();; resumes = false) {
        if (!resumes) {
            state.record([&] { main = {pushed(nullptr, state.job.entries().front(), state.scope.options.previous)}; });
        }
        Result result = Branch(state, main).run().value();
        if (!state.job.repeats() || result.stopped || state.aborted) {
            return result;
        }
    }
}

} // namespace lather
