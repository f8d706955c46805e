#include "gateway/semantic/sql_terms.hpp"

#include "engine/base/text.hpp"
#include "engine/value/iso.hpp"
#include "gateway/semantic/refusal.hpp"

#include <array>
#include <fmt/core.h>

namespace lather::gateway {
namespace {

using Operator = ModelQuery::Operator;

/// No SQL holds a NUL, so a number between two of them is surely a marker.
std::string marker(std::size_t index) {
    return '\0' + std::to_string(index) + '\0';
}

/// Supplies the parts of a time that its text leaves out.
std::string_view time_padding(const ColumnInfo& column) {
    constexpr std::string_view full = "0000-00-00 00:00:00.000000000";
    return column.type == SqlType::Time ? full.substr(11) : full;
}

std::string time_text(Instant instant, const ColumnInfo& column) {
    const Zone utc;
    std::string text;
    if (column.type == SqlType::Time) {
        iso::append_time(text, utc.to_civil(instant));
    } else if (column.type == SqlType::Date) {
        iso::append_date(text, utc.to_civil(instant));
    } else {
        iso::append_date_time(text, utc.to_civil(instant), ' ');
    }
    return text;
}

std::string_view postgres_type(const ColumnInfo& column) {
    switch (exact_field(column).type) {
    case Type::Integer:
        return "bigint";
    case Type::Number:
        return "double precision";
    case Type::BigNumber:
        return "numeric";
    case Type::Boolean:
        return "boolean";
    case Type::Binary:
        return "bytea";
    case Type::Date:
    case Type::Timestamp:
        return column.type == SqlType::Date ? "date" : column.type == SqlType::Time ? "time" : "timestamp";
    default:
        return "text";
    }
}

/// Empty for what is no number.
std::string mysql_number_type(const ColumnInfo& column) {
    const Type type = exact_field(column).type;
    return type == Type::Integer     ? "SIGNED"
           : type == Type::Number    ? "DOUBLE"
           : type == Type::BigNumber ? fmt::format("DECIMAL(65, {})", column.scale < 0 ? 30 : column.scale)
                                     : "";
}

bool is_loose(const ColumnInfo& column) {
    return column.type_name == any_type || column.type_name.empty();
}

void expect_values(const ModelQuery::Filter& filter, std::size_t count) {
    if (filter.values.size() != count) {
        throw Error(
            fmt::format("this operator takes {} value{}, not {}", count, count == 1 ? "" : "s", filter.values.size()));
    }
}

} // namespace

bool has_time_of_day(const Value& value) {
    const auto* const instant = std::get_if<Instant>(&value);
    return instant && (instant->millis % 86'400'000 != 0 || instant->nanos != 0);
}

Value parse_column_value(const ModelQuery::Text& text, const ColumnInfo& column) {
    return text ? iso::parse_value(*text, exact_field(column).type, Zone()) : Value();
}

std::string SqlTerms::parameter(std::size_t index, const ColumnInfo& column) const {
    if (dialect_.kind() == DatabaseKind::PostgreSQL) {
        return fmt::format("CAST({} AS {})", marker(index), postgres_type(column));
    }
    // To SQLite, a decimal that is bound as text is greater than every number.
    if (dialect_.kind() == DatabaseKind::SQLite && exact_field(column).type == Type::BigNumber) {
        return fmt::format("CAST({} AS NUMERIC)", marker(index));
    }
    return marker(index);
}

std::string SqlTerms::add_value(Value value, const ColumnInfo& column) {
    if (column.type == SqlType::Date && has_time_of_day(value)) {
        throw ValueError("a DATE has no time of day");
    }
    Type type = exact_field(column).type;
    if (is_temporal(type) && (dialect_.kind() == DatabaseKind::SQLite || column.type == SqlType::Time)) {
        type = Type::String;
        if (const auto* instant = std::get_if<Instant>(&value)) {
            value = time_text(*instant, column);
        }
    }
    values_.push_back({type, std::move(value)});
    return marker(values_.size() - 1);
}

std::string SqlTerms::operand(Value value, ColumnInfo column) {
    const bool sqlite = dialect_.kind() == DatabaseKind::SQLite;
    const bool widened = column.type == SqlType::Date && has_time_of_day(value);
    if (widened) {
        column.type = SqlType::Timestamp;
    }
    // The 0.1 that a single-precision column shows is not the double 0.1.
    if (auto* const number = std::get_if<double>(&value); number && column.type == SqlType::Real && !sqlite) {
        *number = static_cast<float>(*number);
    }
    const bool padded = sqlite && std::holds_alternative<Instant>(value) && column.type != SqlType::Date;
    const std::string plain = add_value(std::move(value), column);
    if (padded) {
        auto& text = std::get<std::string>(values_.back().value);
        text += time_padding(column).substr(std::min(text.size(), time_padding(column).size()));
    }
    return sqlite || widened || column.type == SqlType::Time ? parameter(values_.size() - 1, column) : plain;
}

std::string SqlTerms::comparable(const std::string& sql, const ColumnInfo& column) const {
    const Type type = exact_field(column).type;
    if (dialect_.kind() != DatabaseKind::SQLite) {
        const std::string as = column.type_name != any_type                  ? ""
                               : dialect_.kind() == DatabaseKind::PostgreSQL ? std::string(postgres_type(column))
                               : dialect_.kind() == DatabaseKind::MySQL      ? mysql_number_type(column)
                                                                             : "";
        return as.empty() ? sql : fmt::format("CAST({} AS {})", sql, as);
    }
    // Such a column may hold any value, and must compare as it is read: '' is null, and 't' is true.
    if (type == Type::Boolean) {
        return fmt::format("(lower(trim(NULLIF({}, ''))) IN ('1', 't', 'true'))", sql);
    }
    if (is_numeric(type)) {
        return is_loose(column) ? fmt::format("CAST(NULLIF({}, '') AS NUMERIC)", sql)
               : column.key     ? sql
                                : fmt::format("NULLIF({}, '')", sql);
    }
    if (!is_temporal(type)) {
        return is_loose(column) && type == Type::String ? fmt::format("CAST({} AS TEXT)", sql) : sql;
    }
    // SQLite compares times as the text that they are, and each program spells them in its own way.
    const bool date = column.type == SqlType::Date;
    const std::string_view format = date                           ? "%Y-%m-%d"
                                    : column.type == SqlType::Time ? "%H:%M:%f000000"
                                                                   : "%Y-%m-%d %H:%M:%f000000";
    const std::string millis =
        fmt::format("WHEN typeof({0}) = 'integer' THEN strftime('{1}', {0} / 1e3, 'unixepoch')", sql, format);
    if (date) {
        return fmt::format("CASE {} ELSE date({}) END", millis, sql);
    }
    return fmt::format("CASE {0} WHEN {1} GLOB '*:*[Z+-]*' THEN strftime('{2}', {1}) "
                       "ELSE replace(NULLIF({1}, ''), 'T', ' ') || substr('{3}', length({1}) + 1) END",
                       millis, sql, format, time_padding(column));
}

std::string SqlTerms::searchable(const std::string& sql, const ColumnInfo& column) const {
    return is_numeric(exact_field(column).type) && !is_loose(column) ? sql : comparable(sql, column);
}

std::string SqlTerms::search(const std::string& sql, const ColumnInfo& column, const ModelQuery::Filter& filter) {
    const std::string plain = searchable(sql, column);
    const std::string exact = comparable(sql, column);
    if (plain == exact || filter.operation == Operator::IsNull || filter.operation == Operator::NotEqual) {
        return test(exact, column, filter);
    }
    // To SQLite, '' is greater than every number.
    const bool above = filter.operation == Operator::Greater || filter.operation == Operator::GreaterOrEqual;
    return test(plain, column, filter) + (above ? fmt::format(" AND {} <> ''", plain) : "");
}

std::string SqlTerms::test(const std::string& sql, const ColumnInfo& column, const ModelQuery::Filter& filter) {
    const auto operands = [&] {
        std::vector<std::string> all;
        all.reserve(filter.values.size());
        for (const ModelQuery::Text& text : filter.values) {
            all.push_back(operand(parse_column_value(text, column), column));
        }
        return all;
    };
    switch (filter.operation) {
    case Operator::IsNull:
        expect_values(filter, 0);
        return sql + " IS NULL";
    case Operator::Between:
        expect_values(filter, 2);
        return fmt::format("{} BETWEEN {}", sql, join(operands(), " AND "));
    case Operator::In:
        return filter.values.empty() ? "1 = 0" : fmt::format("{} IN ({})", sql, join(operands(), ", "));
    case Operator::Like:
    case Operator::StartsWith:
    case Operator::EndsWith:
    case Operator::Contains:
        expect_values(filter, 1);
        return like(sql, column, filter);
    default:
        static constexpr std::array relations{"=", "<>", "<", "<=", ">", ">="};
        expect_values(filter, 1);
        return fmt::format("{} {} {}", sql, relations.at(int(filter.operation) - int(Operator::Equal)), operands()[0]);
    }
}

std::string SqlTerms::like(const std::string& sql, const ColumnInfo& column, const ModelQuery::Filter& filter) {
    if (exact_field(column).type != Type::String) {
        throw Error(
            fmt::format("only text can be matched against a pattern, and this is {}", sql_type_name(column.type)));
    }
    Value pattern;
    if (const ModelQuery::Text& text = filter.values[0]; text && filter.operation == Operator::Like) {
        std::string spelled;
        for (std::size_t at = 0; at < text->size(); ++at) {
            const bool escaped = (*text)[at] == '\\' && at + 1 < text->size();
            spelled +=
                escaped ? dialect_.like_literal(text->substr(++at, 1)) : dialect_.like_pattern(text->substr(at, 1));
        }
        pattern = spelled;
    } else if (text) {
        pattern = (filter.operation == Operator::StartsWith ? "" : "%") + dialect_.like_literal(*text) +
                  (filter.operation == Operator::EndsWith ? "" : "%");
    }
    // PostgreSQL has no LIKE for such types as uuid and enum.
    const bool cast = dialect_.kind() == DatabaseKind::PostgreSQL && column.type_name != "text" &&
                      column.type_name != "varchar" && column.type != SqlType::Char;
    return fmt::format("{} LIKE {}{}", cast ? fmt::format("CAST({} AS text)", sql) : sql,
                       add_value(std::move(pattern), column), Dialect::like_escape_clause());
}

std::string SqlTerms::truncated(const std::string& sql, const ColumnInfo& column, Grain grain) const {
    using Forms = std::array<std::string_view, 7>;
    static constexpr Forms units{"year", "quarter", "month", "week", "day", "hour", "minute"};
    static constexpr Forms oracle{"YYYY", "Q", "MM", "IW", "DD", "HH24", "MI"};
    static constexpr Forms sqlite{"date({0}, 'start of year')",
                                  "date({0}, 'start of month', -((strftime('%m', {0}) - 1) % 3) || ' months')",
                                  "date({0}, 'start of month')",
                                  "date({0}, '-6 days', 'weekday 1')",
                                  "date({0})",
                                  "strftime('%Y-%m-%d %H:00:00.000000000', {0})",
                                  "strftime('%Y-%m-%d %H:%M:00.000000000', {0})"};
    static constexpr Forms mysql{"MAKEDATE(YEAR({0}), 1)",
                                 "(MAKEDATE(YEAR({0}), 1) + INTERVAL (QUARTER({0}) - 1) QUARTER)",
                                 "(DATE({0}) - INTERVAL (DAYOFMONTH({0}) - 1) DAY)",
                                 "(DATE({0}) - INTERVAL WEEKDAY({0}) DAY)",
                                 "DATE({0})",
                                 "CAST(DATE_FORMAT({0}, '%Y-%m-%d %H:00:00') AS DATETIME)",
                                 "CAST(DATE_FORMAT({0}, '%Y-%m-%d %H:%i:00') AS DATETIME)"};
    const auto index = static_cast<std::size_t>(grain);
    const bool date = grain <= Grain::Day;
    switch (dialect_.kind()) {
    case DatabaseKind::SQLite: {
        // Cut to the minute, since SQLite would round a fraction of a second up into the next day.
        const std::string time = column.type == SqlType::Date ? sql : fmt::format("substr({}, 1, 16)", sql);
        return fmt::format(fmt::runtime(sqlite[index]), time);
    }
    case DatabaseKind::MySQL:
        return fmt::format(fmt::runtime(mysql[index]), sql);
    case DatabaseKind::Oracle:
        return fmt::format("TRUNC({}, '{}')", sql, oracle[index]);
    case DatabaseKind::SqlServer:
        return fmt::format("CAST(DATETRUNC({}, {}) AS {})", grain == Grain::Week ? "iso_week" : units[index], sql,
                           date ? "date" : "datetime2");
    default:
        return fmt::format("CAST(date_trunc('{}', {}) AS {})", units[index], sql, date ? "date" : "timestamp");
    }
}

std::string SqlTerms::rounded(const std::string& sql, const ColumnInfo& column) const {
    return dialect_.kind() == DatabaseKind::SQLite
               ? fmt::format("ROUND({}, {})", sql, column.scale)
               : fmt::format("CAST({} AS DECIMAL({}, {}))", sql, column.precision, column.scale);
}

BoundSql SqlTerms::finish(std::string_view sql) const {
    BoundSql bound;
    bool is_marker = false;
    for (const std::string_view part : split(sql, '\0')) {
        bound.sql += is_marker ? "?" : part;
        if (is_marker) {
            bound.values.push_back(values_.at(parse_whole_number(part).value()));
        }
        is_marker = !is_marker;
    }
    if (bound.values.size() > dialect_.most_parameters()) {
        throw Refusal(Refusal::Reason::Limit, fmt::format("the query has {} values, and this database takes {}",
                                                          bound.values.size(), dialect_.most_parameters()));
    }
    return bound;
}

} // namespace lather::gateway
