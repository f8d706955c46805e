#pragma once

#include "engine/data/faults.hpp"
#include "engine/step/counters.hpp"
#include "engine/step/environment.hpp"

namespace lather {

class FileJournal;

/// Which rows of a batch go to one target, in ascending order.
struct Route {
    Target target;
    RowList rows;
};

/// How one copy of another step ended.
struct StepOutcome {
    StepIdentity identity;
    std::string type;
    Counters counters;
};

/// What a running step works with. Call it only from the step's own thread.
/// Reading and emitting wait as long as they must, and throw Cancelled when the run stops.
class Context : public virtual Environment {
public:
    /// The next batch of the main input, never an empty one; nothing at the end.
    virtual std::optional<Batch> read() = 0;
    virtual std::optional<Batch> read(const Input& input) = 0;
    /// Whether read() would return at once. A step that gathers rows flushes when it would not.
    virtual bool input_ready() = 0;

    /// Passes rows on, dealt or copied to the hops as the file says.
    virtual void emit(const Batch& batch) = 0;
    /// Passes on the rows of `output` that have no fault, and rejects the matching rows of `input`, each once.
    /// With no error hop, it passes on the rows before the first fault and throws.
    virtual void emit(const Batch& output, const Batch& input, Faults faults) = 0;
    /// Sends one row to the error hop for each fault. With no error hop, it throws for the first.
    virtual void reject(const Batch& input, Faults faults) = 0;
    /// Sends rows to chosen steps. A row may take several routes, or none.
    virtual void route(const Batch& batch, std::span<const Route> routes) = 0;
    /// For a step whose discover() gave nothing: the layout, before the first emit.
    virtual void announce_output(Schema schema) = 0;

    virtual void count_input(std::size_t rows) = 0;
    virtual void count_output(std::size_t rows) = 0;
    virtual void count_updated(std::size_t rows) = 0;
    /// A source's total, or its latest estimate, for the progress display.
    virtual void expect_rows(std::int64_t total) = 0;

    /// Waits until one copy of another step has ended, or all of them if `copy` is negative.
    virtual std::vector<StepOutcome> wait_for(std::string_view step, int copy) = 0;
    /// Makes every source end as if it had no more rows, so that rows under way are finished.
    virtual void stop_sources() = 0;
    /// Stops the run as Ctrl-C does, with no error: nothing is committed.
    [[noreturn]] virtual void stop_run() = 0;

    /// Files written through this come back as they were if the run fails.
    virtual FileJournal& files() = 0;
};

} // namespace lather
