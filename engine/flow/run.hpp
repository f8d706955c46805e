#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/base/log.hpp"
#include "engine/flow/listener.hpp"
#include "engine/flow/transformation.hpp"
#include "engine/step/registry.hpp"

#include <functional>

namespace lather {

struct RunOptions {
    Variables variables;
    /// Values of the transformation's parameters. Others are ignored.
    std::vector<std::pair<std::string, std::string>> parameters;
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
};

struct RunResult {
    enum class Status { Succeeded, NotStarted, Failed, Stopped };

    Status status = Status::Succeeded;
    std::vector<std::string> errors; ///< each has been logged too
    std::vector<StepOutcome> steps;
    std::int64_t start_milliseconds = 0; ///< binding and starting
    std::int64_t total_milliseconds = 0;
};

/// How far the sources have come.
struct Progress {
    std::int64_t rows = 0;
    std::optional<std::int64_t> total; ///< if every source knows its own
};

/// One run of a transformation: binds, starts, runs, commits and disposes of its steps.
class Run {
public:
    /// Throws Refusal if the graph is unsound. Faults of single steps show in execute().
    Run(const Transformation& transformation, const Registry& registry, RunOptions options);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    /// Once. It returns when the run is over: finished, failed, or stopped by `stop`.
    RunResult execute(const Cancellation& stop);

    /// Instead of execute(): binds every step, starting only those that must ask a server for their layout, and
    /// shows each step's first copy to `visit`. No row moves. Throws Error.
    void inspect(const Cancellation& stop, const std::function<void(Step&, Context&)>& visit);

    /// What would keep the transformation from running, and likely mistakes. It connects to nothing.
    static std::vector<Problem> check(const Transformation& transformation, const Registry& registry,
                                      RunOptions options);

    // Safe on any thread, at any time.
    void stop();
    Progress progress() const;
    std::vector<StepOutcome> steps() const;

private:
    class Driver;
    std::unique_ptr<Driver> driver_;
};

} // namespace lather
