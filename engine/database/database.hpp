// One interface to every database. A connection is for one thread at a time, and runs one thing at a time:
// read a cursor to its end, or destroy it, before the next call. Zoneless times are read and written in zone().
#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/data/batch.hpp"
#include "engine/database/dialect.hpp"
#include "engine/value/zone.hpp"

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

/// The rows of one query, streamed. It must not outlive its connection.
class Cursor {
public:
    virtual ~Cursor() = default;

    const std::vector<ColumnInfo>& columns() const { return columns_; }
    const Schema& schema() const { return schema_; }
    /// Before the first next(): reads a column as this field's type, and a BigNumber with at least its precision.
    void read_as(std::size_t column, Field field) { schema_[column] = std::move(field); }

    /// Up to `rows` rows, never none; nothing at the end. A value that does not fit its field throws, naming both.
    virtual std::optional<Batch> next(std::size_t rows) = 0;
    /// All the rows that are left, perhaps none.
    Batch rest();

protected:
    void set_columns(std::vector<ColumnInfo> columns, Schema schema) {
        columns_ = std::move(columns);
        schema_ = std::move(schema);
    }

private:
    std::vector<ColumnInfo> columns_;
    Schema schema_;
};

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

/// Where a batch goes: its columns are these, in order.
struct WriteTarget {
    std::string table; ///< as SQL, such as Dialect::quote gives
    std::vector<ColumnInfo> columns;
};

struct WriteCounts {
    std::int64_t inserted = 0;
    std::int64_t updated = 0;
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
    void watch(Cancellation stop) { stop_ = std::move(stop); }
    const Cancellation& cancellation() const { return stop_; }
    /// Whether a kept connection still answers. It does not throw.
    bool alive();
    Schema schema_of(const std::vector<ColumnInfo>& columns, TypeRules rules) const;

    std::unique_ptr<Cursor> query(std::string_view sql, const Parameters& parameters = {},
                                  TypeRules rules = TypeRules::Exact);
    /// With one row of a batch as the parameters.
    virtual std::unique_ptr<Cursor> query_row(std::string_view sql, const Batch& parameters, std::size_t row,
                                              TypeRules rules) = 0;
    /// The columns of a query, whose parameters need no values.
    virtual std::vector<ColumnInfo> describe(std::string_view sql) = 0;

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
    /// As if row by row: updates the rows that match on the columns at `keys`, or else inserts. It needs no index.
    WriteCounts upsert(const WriteTarget& target, const std::vector<std::size_t>& keys, const Batch& rows);

    void begin();
    void commit();
    /// Also after a stop or a failure. It does not throw.
    void rollback() noexcept;
    bool in_transaction() const { return in_transaction_; }
    /// Savepoints nest. Each is ended by one of the other two calls.
    void savepoint();
    void release_savepoint();
    void rollback_to_savepoint();

    /// The tables and views of one schema, or of the connection's own, by name.
    virtual std::vector<TableEntry> list_tables(std::string_view schema = {}) = 0;
    /// Nothing if there is no such table or view.
    virtual std::optional<TableInfo> describe_table(const TableName& table) = 0;

protected:
    enum class TransactionStep : std::uint8_t { Begin, Commit, Rollback };

    Database(ConnectionSettings settings, Zone zone, Cancellation stop);
    virtual void change_transaction(TransactionStep step);
    std::string insert_statement(const WriteTarget& target) const;

private:
    ConnectionSettings settings_;
    Dialect dialect_;
    Zone zone_;
    Cancellation stop_;
    bool in_transaction_ = false;
    int savepoints_ = 0;
};

/// Errors name the connection, and never its password.
std::unique_ptr<Database> open_database(const ConnectionSettings& settings, const Zone& zone, const Cancellation& stop);

} // namespace lather
