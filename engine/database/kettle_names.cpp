#include "engine/database/kettle_names.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace lather {
namespace {

/// Words that some supported database refuses as a bare name.
constexpr std::string_view reserved_words =
    " access add all alter analyse analyze and any array as asc authorization begin between binary both by call case "
    "cast change char character check collate column comment commit condition constraint convert create cross current "
    "current_date current_time current_timestamp current_user cursor database date decimal default deferrable delete "
    "desc describe distinct div do double drop else end escape except exists explain false fetch file float for force "
    "foreign from full function grant group groups having identity if ignore ilike in index inner insert int integer "
    "intersect interval into is join key keys kill lateral lead leading left level like limit lines load localtime "
    "lock long match merge minus mod mode natural not null number numeric of offset on only open option or order out "
    "outer over partition percent plan precision primary procedure public range rank read real references release "
    "rename repeat replace resource return returning right row rownum rows rule schema select session session_user "
    "set show signal similar size some sql start symmetric system table then to top trailing transaction trigger true "
    "uid union unique update usage use user using values view when where while window with write ";

bool is_quoted(std::string_view name) {
    return name.size() > 2 && ((name.front() == '[' && name.back() == ']') ||
                               (name.front() == name.back() && (name.front() == '"' || name.front() == '`')));
}

bool is_plain_word(std::string_view name) {
    const auto in_word = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_' || each >= 0x80; };
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
           std::ranges::all_of(name, in_word);
}

/// What the database makes of a name with no quotes.
std::string folded(DatabaseKind kind, std::string_view name) {
    return kind == DatabaseKind::PostgreSQL ? ascii_lower(name)
           : kind == DatabaseKind::Oracle   ? ascii_upper(name)
                                            : std::string(name);
}

std::string forced(const NamingRules& rules, std::string_view name) {
    name = is_quoted(name) ? name.substr(1, name.size() - 2) : name;
    return rules.force_lower ? ascii_lower(name) : rules.force_upper ? ascii_upper(name) : std::string(name);
}

std::string in_schema(const ConnectionSettings& settings, std::string_view schema, const std::string& table_sql) {
    schema = schema.empty() ? settings.naming.preferred_schema : schema;
    return schema.empty() ? table_sql : kettle_name(settings, schema) + '.' + table_sql;
}

/// Kettle keeps the letter case of the hundreds of words that it takes for reserved, so both spellings are tried.
std::vector<std::string> spellings(const Database& database, std::string_view schema, std::string_view table) {
    const ConnectionSettings& settings = database.settings();
    std::vector<std::string> tried{kettle_name(settings, schema, table)};
    if (const std::size_t dot = table.find('.'); dot != std::string_view::npos && schema.empty()) {
        tried.push_back(kettle_name(settings, table.substr(0, dot), table.substr(dot + 1)));
    } else if (const std::string name = forced(settings.naming, table); !is_quoted(table)) {
        for (const std::string& each : {name, folded(settings.kind, name)}) {
            tried.push_back(in_schema(settings, schema, database.dialect().quote(each)));
        }
    }
    return tried;
}

} // namespace

std::string kettle_name(const ConnectionSettings& settings, std::string_view name) {
    std::string word = forced(settings.naming, name);
    const bool reserved = reserved_words.find(' ' + ascii_lower(word) + ' ') != std::string_view::npos;
    if (!is_quoted(name) && !reserved && !settings.naming.quote_all && is_plain_word(word)) {
        return word;
    }
    if (!is_quoted(name) && reserved && !settings.naming.keep_reserved_case) {
        word = folded(settings.kind, word);
    }
    return Dialect(settings.kind).quote(word);
}

std::string kettle_name(const ConnectionSettings& settings, std::string_view schema, std::string_view table) {
    return in_schema(settings, schema, kettle_name(settings, table));
}

NamedTable::NamedTable(Database& database, std::string_view schema, std::string_view table) : database_(&database) {
    if (table.empty()) {
        throw ValueError("no table is named");
    }
    std::string reason;
    for (const std::string& spelling : spellings(database, schema, table)) {
        const std::optional<Rejection> refusal =
            database.attempt([&] { columns_ = database.describe("SELECT * FROM " + spelling + " WHERE 1 = 0"); });
        if (!refusal) {
            sql_ = spelling;
            return;
        }
        reason = reason.empty() ? refusal->reason : reason;
    }
    throw DatabaseError(reason);
}

std::optional<NamedTable> NamedTable::find(Database& database, std::string_view schema, std::string_view table) {
    std::optional<NamedTable> found;
    database.attempt([&] { found.emplace(database, schema, table); });
    return found;
}

const ColumnInfo* NamedTable::find_column(std::string_view name) const {
    const std::string word = forced(database_->settings().naming, name);
    auto found = std::ranges::find(columns_, word, &ColumnInfo::name);
    if (found == columns_.end()) {
        found = std::ranges::find_if(columns_, [&](const ColumnInfo& each) { return same_name(each.name, word); });
    }
    return found == columns_.end() ? nullptr : &*found;
}

ColumnInfo NamedTable::column(std::string_view name) const {
    if (const ColumnInfo* const found = find_column(name)) {
        return *found;
    }
    const std::string hidden = folded(database_->settings().kind, name);
    std::vector<ColumnInfo> columns;
    const std::string sql = fmt::format("SELECT {} FROM {} WHERE 1 = 0", database_->dialect().quote(hidden), sql_);
    if (!database_->attempt([&] { columns = database_->describe(sql); })) {
        return columns.at(0);
    }
    std::vector<std::string> known;
    for (const ColumnInfo& each : columns_) {
        known.push_back(each.name);
    }
    throw Error(fmt::format("table {} has no column {}{}", sql_, in_quotes(name), suggest_names(name, known)));
}

} // namespace lather
