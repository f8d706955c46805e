// One interface to every database. A connection is for one thread at a time, and runs one thing at a time:
// read a cursor to its end, or destroy it, before the next call. Zoneless times are read and written in zone().
#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/database/cursor.hpp"
#include "engine/database/dialect.hpp"
#include "engine/value/zone.hpp"

#include <functional>

namespace lather {

/// What the database or its driver refused.
class DatabaseError : public Error {
public:
    using Error::Error;

    /// The fault lies in no statement or row: the connection is lost, or the server gave up the transaction.
    bool fatal = false;
};

/// The value of one `?`.
struct Parameter {
    Type type = Type::String;
    Value value;
};
using Parameters = std::vector<Parameter>;

/// Whether columns become fields by exact_field or by kettle_field.
enum class TypeRules : std::uint8_t { Exact, Kettle };

struct ForeignKey {
    std::vector<std::string> columns;
    TableName parent;
    std::vector<std::string> parent_columns;
};

struct TableEntry {
    TableName name;
    bool is_view = false;
};

struct TableInfo {
    TableName name;
    std::vector<ColumnInfo> columns;
    std::vector<std::string> primary_key; ///< in the key's order
    std::vector<ForeignKey> foreign_keys;
};

/// What becomes of a row whose unique key is taken. Only MySQL's driver offers a choice.
enum class OnDuplicate : std::uint8_t { Fail, Skip, Replace };

/// Where a batch goes: its columns are these, in order.
struct WriteTarget {
    std::string table; ///< as SQL, such as Dialect::quote gives
    std::vector<ColumnInfo> columns;
    OnDuplicate on_duplicate = OnDuplicate::Fail;
};

struct WriteCounts {
    std::int64_t inserted = 0;
    std::int64_t updated = 0;
};

struct Rejection {
    std::string reason;
    bool undone = true; ///< not so in a table that has no transactions
};

struct TableTraits {
    bool order_shows = false; ///< triggers, rules or a key to itself would notice rows that came as a set
    bool undoable = true;     ///< not so in MySQL's MyISAM
};

/// SQL for a table with the columns lather_row, which counts from 0, and lather_0, lather_1 and so on.
struct DerivedTable {
    std::string sql;
    Batch parameters{1};
};

/// A connection. Calls throw DatabaseError, or Cancelled within a second of a stop.
/// Outside begin(), each statement is committed by itself. Closing rolls back.
class Database {
public:
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    virtual ~Database() = default;

    const ConnectionSettings& settings() const { return settings_; }
    const Dialect& dialect() const { return dialect_; }
    const Zone& zone() const { return zone_; }
    /// Gives a kept connection the stop of its next user.
    void watch(Cancellation stop);
    const Cancellation& cancellation() const { return stop_; }
    /// Whether a kept connection still answers. It does not throw.
    bool alive();
    Schema schema_of(const std::vector<ColumnInfo>& columns, TypeRules rules) const;

    std::unique_ptr<Cursor> query(std::string_view sql, const Parameters& parameters = {},
                                  TypeRules rules = TypeRules::Exact);
    /// Runs a query for each row of `parameters`, of which there is one at least, and gives the results in order.
    virtual std::unique_ptr<Cursor> query_each(std::string_view sql, const Batch& parameters, TypeRules rules) = 0;
    /// The columns of a query, if they are known without running it. Only the parameters' types count.
    virtual std::optional<std::vector<ColumnInfo>> foresee(std::string_view sql, const Batch& parameters) = 0;
    /// The same, or else found by running the query with null for each parameter.
    std::vector<ColumnInfo> describe(std::string_view sql);

    /// Runs one statement, and gives the number of rows that it matched.
    std::int64_t execute(std::string_view sql, const Parameters& parameters = {});
    /// Runs one statement for each row of `parameters`, in order, and gives those numbers.
    virtual std::vector<std::int64_t> execute_each(std::string_view sql, const Batch& parameters) = 0;
    /// Runs statements that have semicolons between them.
    void execute_script(std::string_view script);

    /// `values` as parameters that are stored in these columns or compared with them. Only SQLite, which has no types
    /// of its own for times and decimals, needs a change. insert and upsert do this by themselves.
    virtual Batch spelled_for(const std::vector<ColumnInfo>& /*columns*/, const Batch& values) const { return values; }
    /// In the fastest way that the database has. After a failure some rows may be stored: roll back.
    virtual void insert(const WriteTarget& target, const Batch& rows);
    /// Gives the number that each row got in the column `key`, which the database fills.
    virtual Column insert_for_keys(const WriteTarget& target, const Batch& rows, const std::string& key);
    /// As if row by row: updates the rows that match on the columns at `keys`, or else inserts. It needs no index.
    WriteCounts upsert(const WriteTarget& target, const std::vector<std::size_t>& keys, const Batch& rows);

    /// `table` is SQL, as in a WriteTarget.
    const TableTraits& traits_of(const std::string& table);
    /// `rows` as a table to join with `target`, whose columns they are meant for. Nothing if that gains nothing here.
    virtual std::optional<DerivedTable> as_table(const WriteTarget& /*target*/, const Batch& /*rows*/) {
        return std::nullopt;
    }

    void begin();
    void commit();
    /// Also after a stop or a failure. It does not throw.
    void rollback() noexcept;
    bool in_transaction() const { return in_transaction_; }
    /// Savepoints nest. Each is ended by one of the other two calls.
    void savepoint();
    void release_savepoint();
    void rollback_to_savepoint();
    /// Runs `work`, and gives the reason if the database or a value refused it. In a transaction it is then undone,
    /// unless `undo` is off, and the transaction goes on. Fatal errors are thrown.
    std::optional<Rejection> attempt(const std::function<void()>& work, bool undo = true);

    /// The tables and views of one schema, or of the connection's own, by name.
    virtual std::vector<TableEntry> list_tables(std::string_view schema = {}) = 0;
    /// Nothing if there is no such table or view.
    virtual std::optional<TableInfo> describe_table(const TableName& table) = 0;

protected:
    enum class TransactionStep : std::uint8_t { Begin, Commit, Rollback };

    Database(ConnectionSettings settings, Zone zone, Cancellation stop);
    virtual void change_transaction(TransactionStep step);
    /// Asked right after a rollback.
    virtual bool rollback_was_whole() { return true; }
    virtual TableTraits find_traits(const std::string& /*table*/) { return {}; }
    /// `table` (`a`, `b`)
    std::string table_and_columns(const WriteTarget& target) const;
    std::string insert_statement(const WriteTarget& target) const;

private:
    bool undo_savepoint();

    ConnectionSettings settings_;
    Dialect dialect_;
    Zone zone_;
    Cancellation stop_;
    bool in_transaction_ = false;
    int savepoints_ = 0;
    std::map<std::string, TableTraits> traits_;
};

/// Errors name the connection, and never its password.
std::unique_ptr<Database> open_database(const ConnectionSettings& settings, const Zone& zone, const Cancellation& stop);

} // namespace lather
