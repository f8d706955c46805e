#pragma once

#include "engine/data/spill.hpp"
#include "gateway/semantic/connection_pool.hpp"
#include "gateway/semantic/write_plan.hpp"
#include "gateway/service/sessions.hpp"

namespace lather::gateway {

/// Gathers numbered batches in a private file, and applies them in one transaction. Until then the database holds
/// no lock for it, and nothing remains if either side dies. Safe on any thread.
class StagedWrite final : public Session {
public:
    enum class Ending : std::uint8_t { Commit, RollBack };

    struct BadRow {
        std::int64_t batch = 0;
        Fault fault;
    };

    struct Result {
        std::int64_t written = 0;
        std::vector<BadRow> bad_rows; ///< in order, one for each row
    };

    StagedWrite(WritePlan plan, ConnectionPool& pool, bool skip_bad_rows, DiskShare disk)
        : plan_(std::move(plan)), pool_(pool), skip_bad_rows_(skip_bad_rows), disk_(std::move(disk)) {}

    const Schema& schema() const { return plan_.schema(); }
    /// `faults` are those of reading the rows. A number that is staged already is left as it is.
    void stage(std::int64_t number, const Batch& rows, Faults faults);
    /// For each ending, only the first call that reaches the database applies anything. Later ones give its result or
    /// its failure. After a rollback, a commit skips the same rows and no others.
    Result conclude(std::int64_t batches, Ending ending);

    void cancel() const override { stop_.request(); }
    bool is_open() const override { return !finished_; }

private:
    void add_bad_rows(std::int64_t number, Faults faults);
    void keep_good(std::int64_t number, const Batch& numbered, const Faults& faults);
    void apply(Database& database, Ending ending);
    /// Runs `work`. If it fails, so does the write, for good.
    template <class Work> void decisively(Work work);
    void finish();

    const WritePlan plan_;
    ConnectionPool& pool_;
    const bool skip_bad_rows_;
    Cancellation stop_;
    std::atomic<bool> finished_ = false;

    std::mutex mutex_;
    DiskShare disk_;
    SpillFile file_;
    /// The good rows, with their numbers as a last column.
    std::map<std::int64_t, SpillFile::Extent> batches_;
    Result result_;
    bool checked_ = false;
    std::exception_ptr failure_;
};

} // namespace lather::gateway
