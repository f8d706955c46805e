#pragma once

#include "engine/job/entry_host.hpp"
#include "engine/job/job_state.hpp"

#include <map>
#include <typeindex>

namespace lather {

/// One execution of one entry, and all that the entry sees of the engine.
class EntryRun final : public EntryContext, public EntryHost {
public:
    /// `progress` is null if the job would not be resumed at this entry.
    EntryRun(JobState& job, const JobEntry& entry, EntryProgress* progress = nullptr);

    /// What the entry throws is logged, and shows in the result.
    Result execute(Result result);
    /// Why the entry could not run. With `lacks_only`, only what Lather lacks, which no variable can change.
    std::optional<Problem> check(bool lacks_only);

    // Environment
    const StepIdentity& identity() const override { return identity_; }
    const Variables& variables() const override { return variables_; }
    const Conventions& conventions() const override { return scope().conventions; }
    const RunFacts& run_facts() const override { return scope().facts; }
    const Log& log() const override { return log_; }
    const Cancellation& cancellation() const override { return job_.cancellation; }
    MemoryBudget& memory() const override { return scope().memory(); }
    std::size_t batch_rows() const override { return scope().options.batch_rows; }

    // EntryContext
    void set_variable(const std::string& name, const std::string& value, VariableScope reach) override;
    std::vector<EntryOutcome> history() const override;

    // EntryHost
    Scope& scope() const override { return job_.scope; }
    const Node& element() const override { return *entry_.element; }
    void abort_job() override { job_.abort(); }
    Result run_job(const Job& job, RunOptions options) override;
    std::size_t restore_runs(Result& result) const override;
    void note_run_done(const Result& so_far) override;

private:
    void* find_shared(const std::type_info& type, std::string_view name,
                      std::shared_ptr<void> (*make)()) const override;
    void remember(Result result);

    JobState& job_;
    const JobEntry& entry_;
    EntryProgress* progress_;
    StepIdentity identity_;
    Variables variables_;
    Log log_;
    mutable std::map<std::pair<std::type_index, std::string>, std::shared_ptr<void>> shared_;
};

} // namespace lather
