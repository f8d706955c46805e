#pragma once

#include "engine/data/batch.hpp"
#include "engine/step/context.hpp"

namespace lather {

struct RunResult;

/// Watches a run, for a program that embeds the engine.
/// Calls about one step copy never overlap, but different copies call at once. What one throws fails that step.
class RunListener {
public:
    virtual ~RunListener() = default;

    virtual void before_start(const StepIdentity& /*step*/) {}
    virtual void after_start(const StepIdentity& /*step*/) {}
    /// Once, before any rows are written.
    virtual void layout_known(const StepIdentity& /*step*/, const Schema& /*output*/) {}
    virtual void rows_read(const StepIdentity& /*step*/, const Schema& /*schema*/, const Batch& /*rows*/) {}
    /// Each row once, however many hops it takes.
    virtual void rows_written(const StepIdentity& /*step*/, const Schema& /*schema*/, const Batch& /*rows*/) {}
    virtual void rows_rejected(const StepIdentity& /*step*/, const Schema& /*schema*/, const Batch& /*rows*/) {}
    virtual void step_finished(const StepOutcome& /*outcome*/) {}
    /// After committing, or undoing.
    virtual void run_finished(const RunResult& /*result*/) {}
};

} // namespace lather
