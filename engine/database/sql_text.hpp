// Reading users' SQL just far enough to tell code from quoted text and comments.
#pragma once

#include "engine/database/connection_settings.hpp"

#include <vector>

namespace lather {

/// A stretch of SQL. The stretches of a text follow each other with no gap.
struct SqlPiece {
    enum class Kind : std::uint8_t { Code, Literal, Name, Comment };

    Kind kind = Kind::Code;
    std::string_view text; ///< with its quotes
};

std::vector<SqlPiece> sql_pieces(std::string_view sql, DatabaseKind kind);

/// Whether a backslash escapes in the literal whose quote is at `at`.
bool has_backslash_escapes(std::string_view sql, std::size_t at, DatabaseKind kind);

/// The statements of a script, without their semicolons. The bodies of triggers and routines stay whole.
std::vector<std::string_view> split_statements(std::string_view script, DatabaseKind kind);

/// The text around each `?` parameter: one part more than there are parameters. `??` is a plain question mark.
std::vector<std::string> split_at_parameters(std::string_view sql, DatabaseKind kind);

/// In upper case, after any comments and brackets: "SELECT".
std::string first_keyword(std::string_view sql, DatabaseKind kind);

/// Whether a statement with this first keyword changes rows and nothing else.
bool is_row_change(std::string_view keyword);

/// A user's query, changed to give `rows` rows at most where that is safe, and where leaving rows unread is costly.
std::string with_row_limit(std::string_view sql, std::int64_t rows, DatabaseKind kind);

/// "?, ?, ?"
std::string placeholders(std::size_t count);

} // namespace lather
