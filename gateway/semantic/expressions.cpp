#include "gateway/semantic/expressions.hpp"

#include "engine/database/sql_text.hpp"
#include "gateway/semantic/names.hpp"
#include "gateway/semantic/sql_terms.hpp"

#include <fmt/core.h>

namespace lather::gateway {
namespace {

bool is_word_character(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

/// Rewrites what is outside quotes, and drops the comments, which could swallow what is put after them.
template <class Rewrite> std::string rewrite_code(std::string_view sql, DatabaseKind kind, Rewrite rewrite) {
    std::string result;
    for (const SqlPiece& piece : sql_pieces(sql, kind)) {
        result += piece.kind == SqlPiece::Kind::Code      ? rewrite(piece.text)
                  : piece.kind == SqlPiece::Kind::Comment ? std::string(" ")
                                                          : std::string(piece.text);
    }
    return result;
}

} // namespace

std::size_t ExpressionReader::source_named(std::string_view name) const {
    return index_of_name(model_.sources, name, &Source::name, "join");
}

ModelField ExpressionReader::reference(std::string_view name) const {
    if (const auto field = find_name(model_.fields, name, &Label::name)) {
        return model_.fields[*field];
    }
    std::size_t source = 0;
    if (const std::size_t dot = name.find('.');
        dot != name.npos && !find_name(model_.sources[0].columns, name, &ColumnInfo::name)) {
        source = source_named(name.substr(0, dot));
        name.remove_prefix(dot + 1);
    }
    const std::size_t column = index_of_name(model_.sources[source].columns, name, &ColumnInfo::name, "column");
    return model_.column_field(source, column, database_.dialect());
}

std::string ExpressionReader::with_parameters(std::string_view sql) const {
    const DatabaseKind kind = database_.dialect().kind();
    if (split_at_parameters(sql, kind).size() > 1 || sql.find('\0') != sql.npos) {
        throw Error("write a parameter as :NAME, not as ?");
    }
    while (!(sql = trimmed(sql)).empty() && sql.back() == ';') {
        sql.remove_suffix(1);
    }
    return rewrite_code(sql, kind, [&](std::string_view code) {
        std::string result;
        for (std::size_t at = 0; at < code.size(); ++at) {
            const bool starts =
                code[at] == ':' && (at == 0 || (code[at - 1] != ':' && !is_word_character(code[at - 1])));
            const std::string_view rest = code.substr(at + 1);
            const std::string_view name(rest.begin(),
                                        starts ? std::ranges::find_if_not(rest, is_word_character) : rest.begin());
            if (name.empty()) {
                result += code[at];
                continue;
            }
            const std::size_t index = index_of_name(model_.parameters, name, &Label::name, "parameter");
            result += SqlTerms(database_.dialect()).parameter(index, model_.parameters[index].column);
            at += name.size();
        }
        return result;
    });
}

Term ExpressionReader::expression(std::string_view sql, bool is_condition) const {
    const std::string written = with_parameters(sql);
    const auto expanded = [&](const std::function<std::string(const Term&)>& sql_of) {
        return rewrite_code(written, database_.dialect().kind(), [&](std::string_view code) {
            std::string result;
            for (std::size_t open = 0; (open = code.find("${")) != code.npos;) {
                const std::size_t close = code.find('}', open);
                if (close == code.npos) {
                    throw Error("a ${ is never closed");
                }
                result.append(code, 0, open).append(sql_of(reference(code.substr(open + 2, close - open - 2)).term));
                code.remove_prefix(close + 1);
            }
            return result.append(code);
        });
    };
    Term term;
    term.sql = "(" + expanded([&](const Term& used) {
                   term.sources |= used.sources;
                   return used.sql;
               }) +
               ")";

    // Checked with only what it names in reach. A bare column would get round both the joins and the rules.
    std::vector<std::string> items{"1 AS r0"};
    const std::string isolated = expanded([&](const Term& used) {
        items.push_back(fmt::format("{} AS r{}", used.sql, items.size()));
        return fmt::format("r.r{}", items.size() - 1);
    });
    try {
        describe(fmt::format("SELECT {} AS v FROM (SELECT {} FROM {}) r WHERE {}",
                             is_condition ? "1" : "(" + isolated + ")", join(items, ", "),
                             model_.from_clause(term.sources), "(" + (is_condition ? isolated : "1 = 1") + ")"));
    } catch (const DatabaseError& error) {
        throw Error(fmt::format("{} (fields and columns are written ${{NAME}})", error.what()));
    }
    return term;
}

Source ExpressionReader::query_source(std::string_view sql, std::string alias) const {
    const std::string select = with_parameters(sql);
    Source source{.relation = "(" + select + ")", .alias = std::move(alias)};
    source.columns = database_.dialect().kind() == DatabaseKind::SQLite ? sample(select) : describe(select);
    for (ColumnInfo& column : source.columns) {
        column.nullable = true; // drivers overlook outer joins
    }
    return source;
}

std::unique_ptr<Cursor> ExpressionReader::open(const std::string& sql) const {
    SqlTerms terms(database_.dialect());
    for (const ModelParameter& parameter : model_.parameters) {
        terms.add_value(parameter.default_value.value_or(Value()), parameter.column);
    }
    const BoundSql bound = terms.finish(sql);
    return database_.query(bound.sql, bound.values);
}

std::vector<ColumnInfo> ExpressionReader::describe(const std::string& select) const {
    return open(fmt::format("SELECT * FROM ({}) described WHERE 1 = 0", select))->columns();
}

/// In SQLite only values tell the type of a computed column, and one that shows none passes for TEXT.
std::vector<ColumnInfo> ExpressionReader::sample(const std::string& select) const {
    const std::string rows = fmt::format("SELECT * FROM ({}) LIMIT 20", select);
    std::vector<ColumnInfo> columns = open(rows)->columns();
    const auto counts = names_of(
        columns, [&](const ColumnInfo& each) { return "COUNT(" + database_.dialect().quote(each.name) + ")"; });
    const Batch values = open(fmt::format("SELECT {} FROM ({})", join(counts, ", "), rows))->rest();
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (columns[index].type_name == "TEXT" && values[index].values<std::int64_t>()[0] == 0) {
            columns[index].type_name = any_type;
        }
    }
    return columns;
}

} // namespace lather::gateway
