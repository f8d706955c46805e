#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/database/table_design.hpp"
#include "engine/step/context.hpp"
#include "engine/step/run_facts.hpp"

namespace lather {

class Variables;

/// The log table of a transformation or a job: a row for each run, from which the next takes its batch id and date
/// range.
class RunLog {
public:
    /// Nothing unless the document, or a KETTLE_TRANS_LOG or KETTLE_JOB_LOG variable, names a connection and a table.
    /// Both arguments outlive it.
    static std::optional<RunLog> of(const Node& document, const Variables& variables);

    const std::string& connection() const { return connection_; }
    bool wants_text() const { return find("LOG_FIELD") != nullptr; }

    /// Sets the batch id and date range in `facts`, and with `records` writes the run's row.
    void begin(RunFacts& facts, const Zone& zone, const Cancellation& stop, bool records);
    /// Only a run that was not `stopped`, and had no errors, moves the next one's date range on. A job's counters are
    /// the `totals`, and a transformation's those of the `steps` that its settings name.
    void end(bool stopped, const Counters& totals, const std::vector<StepOutcome>& steps, std::string_view text);

    /// For `lather sql`.
    std::string table_statements(const Cancellation& stop) const;

private:
    struct Entry {
        std::string id;
        Field field;         ///< named as the column
        std::string subject; ///< the step whose counter it shows
        Value value;
    };

    RunLog(const Node& document, const Node& settings, const Variables& variables);

    const Entry* find(std::string_view id) const;
    void set(std::string_view id, Value value);
    std::unique_ptr<Database> open(std::string_view connection, const Cancellation& stop) const;
    std::optional<Instant> latest_date(const Node& source, const Cancellation& stop) const;
    void find_range(Database& database, RunFacts& facts);
    std::int64_t next_batch_id(Database& database) const;
    void write(Database& database, bool replacing) const;
    void remove_old_rows(Database& database) const;

    const Node* document_;
    const Node* settings_;
    const Variables* variables_;
    std::string connection_;
    std::string schema_;
    std::string table_;
    std::vector<Entry> entries_;
    Zone zone_;
};

} // namespace lather
