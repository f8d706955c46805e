#pragma once

#include "engine/data/spill.hpp"
#include "engine/database/table_design.hpp"
#include "steps/database/link.hpp"

#include <limits>

namespace lather {

/// The shape of every step that changes a database for each row. It writes in bulk with the result of writing row
/// by row, finds the rows that the database refuses, commits, and says how much was committed when the run fails.
class WriterStep : public Linked<Step> {
public:
    void run(Context& context) final;

    /// For `lather sql`: the statements that would make the step's table fit its rows.
    std::string table_statements(const Context& context);

protected:
    /// How a step that cannot write in bulk goes about it.
    enum class Pace : std::uint8_t {
        Bulk,
        RowByRow, ///< its work cannot be undone and done again
        Alone,    ///< row by row, and outside a transaction where possible, as for DDL
    };

    /// What became of some rows.
    struct Written {
        Batch added;   ///< the values of the step's own fields, for every row
        Faults faults; ///< rows that were left unwritten
        Counters counts;
    };

    /// A commit size that commits once, after the last row. Below 1 stands for no transactions: each row stays.
    static constexpr std::int64_t at_the_end = std::numeric_limits<std::int64_t>::max();

    /// `added` are the step's own fields. The output is the input and then those, unless the step sets another.
    WriterStep(std::string_view connection, std::int64_t commit_size, Binding& binding, Schema added = {});

    const Schema& input() const { return input_; }
    void ignore_faults() { ignores_faults_ = true; }
    /// Rows go on only once they are committed, so that later steps find them in the table.
    void hold_until_commit(MemoryBudget& memory);

    /// Once the first row or the end of the input has come, and so not if the source fails before that.
    virtual void prepare(Database& /*database*/, Context& /*context*/, bool /*has_rows*/) {}
    virtual Pace pace(Database& /*database*/, const Batch& /*rows*/) { return Pace::Bulk; }
    /// If it throws, it is undone and called again with fewer rows.
    virtual Written write(Database& database, const Batch& rows) = 0;
    virtual Batch output_of(Batch rows, const Batch& added) const;
    virtual std::optional<TableDesign> design() const { return std::nullopt; }

    /// The pace that a table allows.
    Pace pace_for(Database& database, const std::string& table) const;

private:
    struct Outcome;

    void write_all(Context& context);
    std::size_t rows_to_write(std::size_t gathered, bool more_is_ready) const;
    void write_batch(const Batch& batch, Context& context);
    void write_span(Database& database, const Batch& rows, std::size_t offset, Outcome& outcome, Context& context);
    void pass_on(const Batch& batch, Outcome outcome, Context& context);
    void note_commits();
    void release_held(Context& context);
    std::string committed_rows();

    Schema input_;
    Schema added_;
    std::int64_t commit_size_;
    bool has_error_hop_;
    bool ignores_faults_ = false;
    std::optional<BatchStore> held_;
    std::int64_t since_commit_ = 0; ///< rows that count towards the commit size
    std::size_t rows_done_ = 0;
    std::int64_t uncommitted_ = 0;
    std::int64_t committed_ = 0;
    std::int64_t commits_seen_ = 0;
    std::int64_t ignored_ = 0;
};

/// The rows of each distinct text, in the order in which the texts first come.
std::vector<std::pair<std::string, RowList>> group_by_text(const Column& texts);

} // namespace lather
