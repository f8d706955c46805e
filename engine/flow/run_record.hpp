#pragma once

#include "engine/step/context.hpp"

namespace lather {

class Scope;

/// A run's row in its log table, if the transformation or job has one. Failures throw Error.
class RunRecord {
public:
    /// If the row takes the log's text, the scope's log is copied from now on.
    explicit RunRecord(Scope& scope);
    ~RunRecord();

    /// Gives the scope its batch id and date range.
    void begin(const Cancellation& stop);
    /// Does nothing unless begin() wrote the row.
    void end(bool stopped, const Counters& totals, const std::vector<StepOutcome>& steps = {});

private:
    struct Table;

    Scope& scope_;
    std::unique_ptr<Table> table_;
};

} // namespace lather
