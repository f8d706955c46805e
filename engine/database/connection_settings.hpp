#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace lather {

class Variables;
struct Node;

/// Whose SQL a database speaks. The last three are reached through ODBC.
enum class DatabaseKind : std::uint8_t { SQLite, PostgreSQL, MySQL, SqlServer, Oracle, Generic };

/// Kettle's type or a usual name, in any case: "POSTGRESQL", "postgres", "mariadb", "MSSQLNATIVE", "odbc".
/// For any other it throws an Error that says what to install.
DatabaseKind database_kind_named(std::string_view name);
/// Kettle's type, such as "POSTGRESQL".
std::string_view database_kind_name(DatabaseKind kind);

/// How Kettle's steps write the names that users type.
struct NamingRules {
    bool quote_all = false;
    bool force_lower = false;
    bool force_upper = false;
    bool keep_reserved_case = true;
    std::string preferred_schema;
};

/// All that it takes to reach one database.
struct ConnectionSettings {
    std::string name; ///< for messages
    DatabaseKind kind = DatabaseKind::SQLite;
    std::string host;
    int port = 0;         ///< 0 for the usual one
    std::string database; ///< for SQLite, the file
    std::string user;
    std::string password; ///< in clear
    /// A data source name, or a whole connection string. When set, the database is reached through ODBC.
    std::string odbc;
    /// By their JDBC names, such as sslmode or connectTimeout.
    std::map<std::string, std::string> options;
    std::string initial_sql; ///< run after connecting
    bool read_only = false;
    bool create_file = true; ///< whether a missing SQLite file is made
    bool booleans = true;    ///< off, Kettle's steps write a Boolean as Y or N
    bool timestamps = true;  ///< off, Kettle's steps read a TIMESTAMP as a Date
    NamingRules naming;

    /// By its name in any case; empty if it is not set.
    std::string option(std::string_view option_name) const;

    /// From Kettle's <connection> element. An unset variable is refused.
    static ConnectionSettings from_kettle(const Node& connection, const Variables& variables);
    /// Takes kind, host, port, database and options from a URL such as jdbc:postgresql://host:5432/sales?ssl=true.
    void apply_jdbc_url(std::string_view url);
    /// Never with the password.
    std::string jdbc_url() const;
};

/// The <connection> of this name in a transformation or job. Throws an Error that offers the nearest names.
const Node& find_connection(const Node& document, std::string_view name);

} // namespace lather
