#include "engine/job/job_run.hpp"

#include "engine/flow/run_record.hpp"
#include "engine/flow/stop_relay.hpp"
#include "engine/job/entry_run.hpp"

namespace lather {
namespace {

Result run_to_end(JobState& state, const Cancellation& stop) {
    const StopRelay relay(state.scope.threads(), stop, [&] { state.cancellation.request(); });
    Result result = run_branches(state);
    if (state.aborted) {
        result.counters.errors = std::max<std::int64_t>(result.counters.errors, 1);
    }
    result.stopped = result.stopped && !state.aborted;
    result.succeeded = result.succeeded && !result.stopped && result.counters.errors == 0;
    return result;
}

} // namespace

Result run_job_at(const Job& job, const Registry& registry, RunOptions options, const Cancellation& stop,
                  Bookmark bookmark) {
    JobState state(job, registry, std::move(options), bookmark, false);
    for (const auto& [name, value] : bookmark.progress.variables.all()) {
        state.scope.set_variable(name, value, VariableScope::CurrentJob);
    }
    for (const JobEntry& entry : job.entries()) {
        if (auto problem = EntryRun(state, entry).check(true)) {
            throw state.scope.refusal(std::move(*problem));
        }
    }

    RunRecord record(state.scope);
    const Log& log = state.scope.log;
    // As in Kettle, the start and end of a sub-job are no news.
    const LogLevel level = state.scope.options.caller ? LogLevel::Detailed : LogLevel::Minimal;
    log.write(level, "Start of job execution");
    for (const Problem& warning : job.warnings()) {
        log.warning(warning.describe({}));
    }
    Result result;
    try {
        record.begin(stop);
        result = run_to_end(state, stop);
        log.write(level, "Job execution finished");
        Counters totals = result.counters;
        totals.errors = std::max<std::int64_t>(totals.errors, result.succeeded || result.stopped ? 0 : 1);
        record.end(result.stopped || state.aborted, totals);
    } catch (const Error& error) {
        log.error(Problem{error.what()}.describe(job.origin()));
        result.succeeded = false;
        ++result.counters.errors;
    }
    return result;
}

Result run_job(const Job& job, const Registry& registry, RunOptions options, const Cancellation& stop,
               ProgressKeeper* keeper) {
    ProgressKeeper in_memory;
    ProgressKeeper& chosen = keeper ? *keeper : in_memory;
    return run_job_at(job, registry, std::move(options), stop, {chosen, chosen.progress()});
}

std::vector<Problem> check_job(const Job& job, const Registry& registry, RunOptions options) {
    try {
        ProgressKeeper keeper;
        JobState state(job, registry, std::move(options), {keeper, keeper.progress()}, true);
        std::vector<Problem> problems = job.warnings();
        for (const JobEntry& entry : job.entries()) {
            if (auto problem = EntryRun(state, entry).check(false)) {
                problems.push_back(std::move(*problem));
            }
        }
        return state.scope.with_problems_of_children(std::move(problems));
    } catch (const Refusal& refusal) {
        return {refusal.problem};
    }
}

} // namespace lather
