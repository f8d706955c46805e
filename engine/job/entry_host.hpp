#pragma once

#include "engine/flow/host.hpp"
#include "engine/flow/run_options.hpp"
#include "engine/job/job.hpp"

namespace lather {

/// Each EntryContext is one.
class EntryHost : public Host {
public:
    virtual const Node& element() const = 0;
    /// Fails the job, and stops its other branches.
    virtual void abort_job() = 0;

    /// Runs a sub-job, which is resumed along with this one.
    virtual Result run_job(const Job& job, RunOptions options) = 0;
    /// How many runs of its child the entry had finished before it was resumed. If any, `result` becomes what they
    /// left.
    virtual std::size_t restore_runs(Result& result) const = 0;
    virtual void note_run_done(const Result& so_far) = 0;
};

} // namespace lather
