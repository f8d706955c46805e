#pragma once

#include "engine/base/log.hpp"
#include "engine/flow/definition.hpp"
#include "engine/step/result.hpp"

namespace lather {

class RunListener;
class Scope;

/// How to run a transformation or a job.
struct RunOptions {
    Variables variables;
    /// Values of its parameters. Others are ignored.
    NamedValues parameters;
    std::vector<std::string> arguments;
    std::optional<Instant> replay_date;
    LogLevel level = LogLevel::Basic;
    std::size_t batch_rows = 4096;
    /// For the whole process, in bytes; 0 for a share of the machine's.
    std::size_t memory = 0;
    /// Streams that merge must agree in their fields' names too.
    bool safe_mode = false;
    /// All database work is one transaction, whatever the file says.
    bool atomic = false;
    /// Runs only this step and what feeds it, and writes nothing.
    std::string preview_step;
    /// They outlive the run.
    std::vector<RunListener*> listeners;
    /// Where children are found. Null for files.
    std::shared_ptr<Library> library;
    /// What the run logs through, in place of a new log at `level`.
    std::optional<Log> log;
    /// The rows and files that the run starts with.
    Result previous;
    /// For a child: the run that calls it, which outlives it.
    Scope* caller = nullptr;
};

} // namespace lather
