#pragma once

#include "engine/database/connection_settings.hpp"
#include "engine/database/sql_type.hpp"

namespace lather {

/// A table or view, spelled exactly as the database's catalogue has it.
struct TableName {
    std::string schema; ///< empty for the connection's own
    std::string name;

    bool operator==(const TableName&) const = default;
};

/// How one kind of database spells SQL. In every dialect a parameter is written `?`.
class Dialect {
public:
    explicit Dialect(DatabaseKind kind) : kind_(kind) {}

    DatabaseKind kind() const { return kind_; }

    /// Always in quotes, so that any text is a name and nothing else.
    std::string quote(std::string_view name) const;
    std::string quote(const TableName& table) const;
    /// A string literal, for the few places where SQL takes no parameter.
    std::string literal(std::string_view text) const;

    /// `select` giving no more than `rows` rows.
    std::string limited(std::string_view select, std::int64_t rows) const;
    /// One term of ORDER BY, with null as the smallest value whatever the database's habit.
    std::string order_term(std::string_view expression, bool descending) const;
    /// Follows `LIKE ?`, and makes the escapes of like_literal work: " ESCAPE '!'".
    static std::string_view like_escape_clause() { return " ESCAPE '!'"; }
    /// `text` as part of a LIKE pattern in which it matches only itself.
    std::string like_literal(std::string_view text) const;
    /// A user's pattern, in which % and _ are wild and nothing else is special.
    std::string like_pattern(std::string_view pattern) const;

    /// The most parameters that one statement may have.
    std::size_t most_parameters() const;

private:
    DatabaseKind kind_;
};

} // namespace lather
