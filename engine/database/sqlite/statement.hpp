#pragma once

#include "engine/database/database.hpp"

#include <sqlite3.h>

namespace lather::sqlite {

/// Throws the connection's latest error, or Cancelled.
[[noreturn]] void throw_error(sqlite3* connection, const Database& database);

/// Whether times are stored as milliseconds since 1970, rather than as text.
bool stores_milliseconds(const Database& database);

/// From the type that a column was declared with.
ColumnInfo declared_column(std::string name, std::string_view declared_type);

/// A prepared statement, which may run many times.
class Statement {
public:
    Statement(sqlite3* connection, const Database& database, std::string_view sql);

    sqlite3_stmt* handle() const { return handle_.get(); }
    const Database& database() const { return database_; }

    /// Starts anew. Texts are not copied, so `parameters` must last until the statement is done.
    void bind(const Batch& parameters, std::size_t row);
    /// Whether there is another row.
    bool step() {
        const int status = sqlite3_step(handle());
        if (status != SQLITE_ROW && status != SQLITE_DONE) {
            fail();
        }
        return status == SQLITE_ROW;
    }

private:
    int bind_value(int position, const Column& column, std::size_t row);
    [[noreturn]] void fail() const;

    const Database& database_;
    bool binds_milliseconds_;
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> handle_{nullptr, sqlite3_finalize};
};

/// Runs `statement` for each row of `parameters`.
std::unique_ptr<Cursor> open_cursor(std::shared_ptr<Statement> statement, Batch parameters, TypeRules rules);

/// Throws ValueError unless SQLite, which stores decimals as floating point, gives the same digits back.
double exact_double(const Decimal& value);

} // namespace lather::sqlite
