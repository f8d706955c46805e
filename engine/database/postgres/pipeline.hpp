#pragma once

#include "engine/database/postgres/wire.hpp"

namespace lather::postgres {

/// A statement as the server takes it.
struct Statement {
    std::string sql; ///< with $1, $2 and so on
    std::vector<Oid> types;
};

/// Runs one statement for each row of parameters, sending well ahead of the results.
class Pipeline {
public:
    Pipeline(Wire& wire, const Statement& statement, Batch parameters);
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    /// Leaves the connection ready for more, or else closed.
    ~Pipeline();

    /// One row, or what ends a statement's rows. Null after the last statement. A failure is thrown.
    Result next();
    /// The row of parameters that the latest result answers.
    std::size_t origin() const { return origin_; }

private:
    void send_ahead();
    void send_row();
    void end_sending();
    Result drain();
    Result checked(Result result);

    Wire& wire_;
    Batch parameters_;
    std::string texts_;
    std::vector<std::size_t> starts_;
    std::vector<const char*> values_;
    std::size_t sent_ = 0;
    std::size_t answered_ = 0;
    std::size_t origin_ = 0;
    bool parsed_ = false;
    bool in_statement_ = false;
    bool all_sent_ = false;
    bool drained_ = false;
};

std::unique_ptr<Cursor> open_cursor(Wire& wire, const Statement& statement, const Batch& parameters, TypeRules rules);

/// Whether COPY stores these values as an INSERT would.
bool can_copy(const WriteTarget& target, const Batch& rows);
/// `table_and_columns` is SQL.
void copy_rows(Wire& wire, const std::string& table_and_columns, const WriteTarget& target, const Batch& rows);

} // namespace lather::postgres
