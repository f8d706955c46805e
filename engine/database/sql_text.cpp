#include "engine/database/sql_text.hpp"

#include "engine/base/text.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace lather {
namespace {

using Kind = SqlPiece::Kind;
constexpr std::size_t none = std::string_view::npos;

bool is_word_part(char each) {
    return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_' || (each & 0x80) != 0;
}

std::size_t word_end(std::string_view text, std::size_t from) {
    while (from < text.size() && is_word_part(text[from])) {
        ++from;
    }
    return from;
}

/// The start of `text` up to and with `closer`, or all of it if that never comes.
std::string_view through(std::string_view text, std::string_view closer, std::size_t from) {
    const std::size_t found = text.find(closer, from);
    return found == none ? text : text.substr(0, found + closer.size());
}

std::string_view quoted(std::string_view text, bool backslashes) {
    for (std::size_t at = 1; at < text.size(); ++at) {
        const bool doubled = text[at] == text.front() && at + 1 < text.size() && text[at + 1] == text.front();
        if (doubled || (backslashes && text[at] == '\\')) {
            ++at;
        } else if (text[at] == text.front()) {
            return text.substr(0, at + 1);
        }
    }
    return text;
}

/// What opens at `at`, unless that is plain code.
std::optional<SqlPiece> piece_at(std::string_view sql, std::size_t at, DatabaseKind kind) {
    const std::string_view rest = sql.substr(at);
    const bool mysql = kind == DatabaseKind::MySQL;
    const bool postgres = kind == DatabaseKind::PostgreSQL;
    const bool after_word = at > 0 && is_word_part(sql[at - 1]);
    if (rest.front() == '\'') {
        return SqlPiece{Kind::Literal, quoted(rest, has_backslash_escapes(sql, at, kind))};
    }
    if (rest.front() == '"') {
        return SqlPiece{mysql ? Kind::Literal : Kind::Name, quoted(rest, mysql)};
    }
    if (rest.front() == '`' && (mysql || kind == DatabaseKind::SQLite)) {
        return SqlPiece{Kind::Name, quoted(rest, false)};
    }
    if (rest.front() == '[' && (kind == DatabaseKind::SqlServer || kind == DatabaseKind::SQLite)) {
        return SqlPiece{Kind::Name, through(rest, "]", 1)};
    }
    if ((rest.starts_with("--") && (!mysql || rest.size() == 2 || rest[2] <= ' ')) || (mysql && rest.front() == '#')) {
        return SqlPiece{Kind::Comment, through(rest, "\n", 1)};
    }
    if (rest.starts_with("/*")) {
        // MySQL runs what is in /*! */.
        return SqlPiece{mysql && rest.starts_with("/*!") ? Kind::Name : Kind::Comment, through(rest, "*/", 2)};
    }
    if (rest.front() == '$' && postgres && !after_word) {
        const std::string_view tag = rest.substr(0, word_end(rest, 1) + 1);
        if (tag.size() > 1 && tag.back() == '$' && std::isdigit(static_cast<unsigned char>(tag[1])) == 0) {
            return SqlPiece{Kind::Literal, through(rest, tag, tag.size())};
        }
    }
    return std::nullopt;
}

/// Follows the words of one statement, to know whether a semicolon ends it or lies in a BEGIN ... END.
class BlockTracker {
public:
    explicit BlockTracker(DatabaseKind kind) : kind_(kind) {}

    void see(std::string word) {
        if (first_.empty()) {
            first_ = word;
            has_body_ = kind_ == DatabaseKind::Oracle && (word == "BEGIN" || word == "DECLARE");
        } else if (first_ == "CREATE") {
            has_body_ |= word == "TRIGGER" || word == "PROCEDURE" || word == "FUNCTION" || word == "EVENT";
        }
        if (previous_ == "END" && (word == "IF" || word == "LOOP" || word == "WHILE" || word == "REPEAT")) {
            ++depth_;
        } else if (word == "BEGIN" || (word == "CASE" && previous_ != "END")) {
            ++depth_;
            began_ = true;
        } else if (word == "END") {
            --depth_;
        }
        previous_ = std::move(word);
    }

    bool ends_at_semicolon() {
        previous_.clear();
        return !has_body_ || (depth_ <= 0 && (began_ || !keeps_semicolon()));
    }
    /// PL/SQL declares before BEGIN, and wants the semicolon after END.
    bool keeps_semicolon() const { return has_body_ && kind_ == DatabaseKind::Oracle; }

private:
    DatabaseKind kind_;
    std::string first_;
    std::string previous_;
    bool has_body_ = false;
    bool began_ = false;
    int depth_ = 0;
};

} // namespace

bool has_backslash_escapes(std::string_view sql, std::size_t at, DatabaseKind kind) {
    const bool after_e = at > 0 && (sql[at - 1] | ' ') == 'e' && (at == 1 || !is_word_part(sql[at - 2]));
    return kind == DatabaseKind::MySQL || (kind == DatabaseKind::PostgreSQL && after_e);
}

std::vector<SqlPiece> sql_pieces(std::string_view sql, DatabaseKind kind) {
    std::vector<SqlPiece> pieces;
    std::size_t code = 0;
    for (std::size_t at = 0; at < sql.size();) {
        if (const std::optional<SqlPiece> piece = piece_at(sql, at, kind)) {
            pieces.push_back({Kind::Code, sql.substr(code, at - code)});
            pieces.push_back(*piece);
            at += piece->text.size();
            code = at;
        } else {
            ++at;
        }
    }
    pieces.push_back({Kind::Code, sql.substr(code)});
    return pieces;
}

std::vector<std::string_view> split_statements(std::string_view script, DatabaseKind kind) {
    std::vector<std::string_view> statements;
    BlockTracker blocks(kind);
    const char* start = script.data();
    bool has_content = false;
    const auto end_statement = [&](const char* end) {
        if (std::exchange(has_content, false)) {
            statements.push_back(trimmed({start, end}));
        }
        blocks = BlockTracker(kind);
    };
    for (const auto& [piece, text] : sql_pieces(script, kind)) {
        has_content |= piece == Kind::Literal || piece == Kind::Name;
        for (std::size_t at = 0; piece == Kind::Code && at < text.size();) {
            const std::size_t end = std::max(word_end(text, at), at + 1);
            if (text[at] == ';' && blocks.ends_at_semicolon()) {
                end_statement(text.data() + (blocks.keeps_semicolon() ? end : at));
                start = text.data() + end;
            } else if (is_word_part(text[at])) {
                has_content = true;
                blocks.see(ascii_upper(text.substr(at, end - at)));
            }
            at = end;
        }
    }
    end_statement(script.data() + script.size());
    return statements;
}

std::vector<std::string> split_at_parameters(std::string_view sql, DatabaseKind kind) {
    std::vector<std::string> parts(1);
    for (const auto& [piece, text] : sql_pieces(sql, kind)) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (piece != Kind::Code || text[at] != '?') {
                parts.back() += text[at];
            } else if (text.substr(at).starts_with("??")) {
                parts.back() += text[at++];
            } else {
                parts.emplace_back();
            }
        }
    }
    return parts;
}

std::string first_keyword(std::string_view sql, DatabaseKind kind) {
    for (const auto& [piece, text] : sql_pieces(sql, kind)) {
        const auto start = static_cast<std::size_t>(std::ranges::find_if(text, is_word_part) - text.begin());
        if (piece == Kind::Code && start < text.size()) {
            return ascii_upper(text.substr(start, word_end(text, start) - start));
        }
    }
    return {};
}

bool is_row_change(std::string_view keyword) {
    return keyword == "INSERT" || keyword == "UPDATE" || keyword == "DELETE" || keyword == "REPLACE" ||
           keyword == "MERGE";
}

std::string with_row_limit(std::string_view sql, std::int64_t rows, DatabaseKind kind) {
    const std::vector<std::string_view> statements = split_statements(sql, kind);
    if (rows <= 0 || kind != DatabaseKind::PostgreSQL || statements.size() != 1 ||
        first_keyword(sql, kind) != "SELECT") {
        return std::string(sql);
    }
    return "SELECT * FROM (" + std::string(statements.front()) + "\n) limited LIMIT " + std::to_string(rows);
}

std::string placeholders(std::size_t count) {
    return join(std::vector<std::string>(count, "?"), ", ");
}

} // namespace lather
