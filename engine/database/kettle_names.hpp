// The names of tables and columns as users type them into Kettle's steps, where letter case mostly does not count.
#pragma once

#include "engine/database/database.hpp"

namespace lather {

/// As SQL: in quotes only where it needs them, or where the connection quotes everything.
std::string kettle_name(const ConnectionSettings& settings, std::string_view name);
/// With no schema, the connection's preferred one is used.
std::string kettle_name(const ConnectionSettings& settings, std::string_view schema, std::string_view table);

/// A table or view that was found by such a name.
class NamedTable {
public:
    /// Throws the database's reason if there is none.
    NamedTable(Database& database, std::string_view schema, std::string_view table);
    static std::optional<NamedTable> find(Database& database, std::string_view schema, std::string_view table);

    /// How SQL names it.
    const std::string& sql() const { return sql_; }
    const std::vector<ColumnInfo>& columns() const { return columns_; }
    const ColumnInfo* find_column(std::string_view name) const;
    /// Also one that `SELECT *` leaves out, such as rowid. Throws an Error that offers the nearest names.
    ColumnInfo column(std::string_view name) const;

private:
    Database* database_;
    std::string sql_;
    std::vector<ColumnInfo> columns_;
};

} // namespace lather
