#pragma once

#include "engine/data/batch.hpp"
#include "engine/value/zone.hpp"
#include "gateway/metadata/keep_alive.hpp"

#include <deque>

namespace lather::metadata {

class Response;

enum class WriteMode { Insert, Upsert, Replace };

struct WritePlan {
    std::string id;
    WriteMode mode = WriteMode::Insert;
    std::vector<ColumnInfo> columns;
    std::vector<std::string> keys; ///< empty for the primary key
    bool skip_bad_rows = false;
    std::size_t rows_before = 0; ///< of earlier writes, for the row numbers in messages
};

/// One transaction. Rows are staged on the service in numbered batches, so a batch that is sent twice counts once.
/// Destroying it uncommitted drops them.
class Write {
public:
    /// The client outlives the write.
    Write(Client& client, const WritePlan& plan, Zone zone);
    Write(const Write&) = delete;
    Write& operator=(const Write&) = delete;
    ~Write();

    /// The batch has the plan's columns, in their own types.
    void add(const Batch& rows);
    std::size_t rows() const { return rows_; }
    /// Returns once the service holds every row.
    void flush();
    /// Tries the rows and stores none. A commit then skips the same ones, or fails. No rows may be added afterwards.
    Faults check();
    /// Gives the rows that were skipped, in order, numbered from 0 over all that were added.
    Faults commit();

private:
    void send_batch();
    void await_oldest();
    Response conclude(std::string_view operation);
    Faults skipped_rows(const Response& response) const;

    Client& client_;
    std::vector<SqlType> types_;
    Zone zone_;
    std::size_t rows_before_;
    std::string id_element_; ///< empty once the write is committed
    std::string unsent_;
    std::size_t rows_ = 0;
    std::vector<std::size_t> batch_starts_{0}; ///< the first row of each batch, the unsent one included
    std::deque<SoapCall> in_flight_;
    std::optional<KeepAlive> keep_alive_;
};

} // namespace lather::metadata
