#include "engine/database/dialect.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

/// `text` with `escape` before each of `special`, or with each doubled if there is no `escape`.
std::string escaped(std::string_view text, std::string_view special, char escape = 0) {
    std::string result;
    for (const char each : text) {
        if (special.find(each) != std::string_view::npos) {
            result += escape != 0 ? escape : each;
        }
        result += each;
    }
    return result;
}

} // namespace

std::string Dialect::quote(std::string_view name) const {
    switch (kind_) {
    case DatabaseKind::SQLite: // it would take an unknown name in double quotes for text
    case DatabaseKind::MySQL:
        return '`' + escaped(name, "`") + '`';
    case DatabaseKind::SqlServer:
        return '[' + escaped(name, "]") + ']';
    default:
        return '"' + escaped(name, "\"") + '"';
    }
}

std::string Dialect::quote(const TableName& table) const {
    return table.schema.empty() ? quote(table.name) : quote(table.schema) + '.' + quote(table.name);
}

std::string Dialect::literal(std::string_view text) const {
    return fmt::format("{}'{}'", kind_ == DatabaseKind::SqlServer ? "N" : "",
                       escaped(text, kind_ == DatabaseKind::MySQL ? "'\\" : "'"));
}

std::string Dialect::limited(std::string_view select, std::int64_t rows) const {
    switch (kind_) {
    case DatabaseKind::SqlServer: {
        // TOP comes after DISTINCT.
        const std::string_view head = select.starts_with("SELECT DISTINCT ") ? "SELECT DISTINCT " : "SELECT ";
        return select.starts_with(head) ? fmt::format("{}TOP {} {}", head, rows, select.substr(head.size()))
                                        : fmt::format("{} OFFSET 0 ROWS FETCH FIRST {} ROWS ONLY", select, rows);
    }
    case DatabaseKind::Oracle:
    case DatabaseKind::Generic:
        return fmt::format("{} FETCH FIRST {} ROWS ONLY", select, rows);
    default:
        return fmt::format("{} LIMIT {}", select, rows);
    }
}

std::string Dialect::order_term(std::string_view expression, bool descending) const {
    if (kind_ == DatabaseKind::SQLite || kind_ == DatabaseKind::MySQL || kind_ == DatabaseKind::SqlServer) {
        return fmt::format("{}{}", expression, descending ? " DESC" : "");
    }
    return fmt::format("{}{}", expression, descending ? " DESC NULLS LAST" : " NULLS FIRST");
}

std::string Dialect::like_literal(std::string_view text) const {
    return escaped(text, kind_ == DatabaseKind::SqlServer ? "!%_[" : "!%_", '!');
}

std::string Dialect::like_pattern(std::string_view pattern) const {
    return escaped(pattern, kind_ == DatabaseKind::SqlServer ? "![" : "!", '!');
}

std::size_t Dialect::most_parameters() const {
    return kind_ == DatabaseKind::SqlServer ? 2'000 : 32'766;
}

} // namespace lather
