#include "engine/repository/store.hpp"

#include "engine/base/text.hpp"
#include "engine/database/catalogue.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

using Kind = RepositoryColumn::Kind;

/// On PostgreSQL Kettle quotes these, which keeps them in capitals.
std::string column_name(const ConnectionSettings& settings, const std::string& name) {
    constexpr std::array<std::string_view, 5> reserved{"LOGIN", "NAME", "OPERATOR", "PASSWORD", "TABLE_NAME"};
    if (settings.kind == DatabaseKind::PostgreSQL && std::ranges::count(reserved, name) > 0) {
        const bool capitals = settings.naming.keep_reserved_case && !settings.naming.force_lower;
        return Dialect(settings.kind).quote(capitals ? name : ascii_lower(name));
    }
    return kettle_name(settings, name);
}

std::string_view column_type(const ConnectionSettings& settings, Kind kind) {
    const bool is_mysql = settings.kind == DatabaseKind::MySQL;
    const bool is_sqlite = settings.kind == DatabaseKind::SQLite;
    switch (kind) {
    case Kind::Name:
        return is_sqlite ? "TEXT" : "VARCHAR(255)";
    case Kind::Text:
        return is_mysql ? "MEDIUMTEXT" : "TEXT";
    case Kind::Key:
        return is_sqlite ? "INTEGER PRIMARY KEY" : "BIGINT PRIMARY KEY";
    case Kind::Integer:
        return "INTEGER";
    case Kind::Long:
        return "BIGINT";
    case Kind::Real:
        return "DOUBLE PRECISION";
    case Kind::Flag:
        return settings.booleans && !is_sqlite ? "BOOLEAN" : "CHAR(1)";
    default:
        return is_mysql || is_sqlite ? "DATETIME" : "TIMESTAMP";
    }
}

std::string cell_from(Kind kind, std::string text) {
    if (text.empty()) {
        return text;
    }
    if (kind == Kind::Flag) {
        return text == "true" || text == "1" || same_name(text, "Y") ? "Y" : "N";
    }
    if (kind == Kind::Time) {
        // SQLite's JDBC driver stores milliseconds.
        const auto millis = parse_whole_number(text);
        return kettle_time_text(millis ? Zone::local().to_civil({*millis}) : Zone().to_civil(parse_kettle_time(text)));
    }
    if (kind != Kind::Name && kind != Kind::Text && text.find('.') != std::string::npos &&
        text.find_first_of("eE") == std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

Type type_to_write(Kind kind, const ColumnInfo& column, DatabaseKind database) {
    return kind == Kind::Time && database == DatabaseKind::SQLite ? Type::Integer : exact_field(column).type;
}

Value value_of(const std::string& cell, Kind kind, Type type) {
    if (cell.empty()) {
        return {};
    }
    if (kind == Kind::Time) {
        const Instant time = parse_kettle_time(cell);
        return type == Type::Integer ? Value(Zone::local().to_instant(Zone().to_civil(time)).millis) : Value(time);
    }
    const bool is_digit = kind == Kind::Flag && type != Type::String;
    return iso::parse_value(is_digit ? std::string(cell == "Y" ? "1" : "0") : cell, type, Zone());
}

/// A database may cut a value that is too long with no error.
void require_fit(const Column& values, const ColumnInfo& column, const std::string& table) {
    Faults faults;
    find_misfits(values, column, faults);
    if (!faults.empty()) {
        throw Error(fmt::format("{}.{}: {}", table, column.name, faults.front().message));
    }
}

std::vector<const RepositoryRow*> new_rows_of(const RepositoryRows& rows, const RepositoryTable& table) {
    std::vector<const RepositoryRow*> found;
    for (const RepositoryRow& row : rows.all(table.name)) {
        if (row.is_new) {
            found.push_back(&row);
        }
    }
    return found;
}

} // namespace

RepositoryStore::RepositoryStore(ConnectionSettings settings, Access access, const Cancellation& stop) {
    if (settings.kind > DatabaseKind::MySQL) {
        throw Error("a database repository must be on PostgreSQL, MySQL or SQLite");
    }
    settings.read_only = access == Access::Read;
    settings.create_file = access == Access::Create;
    database_ = open_database(settings, Zone(), stop);
    // Before the transaction: on MySQL, two that each read and then lock would deadlock.
    if (access != Access::Create) {
        require_known_version();
    }
    if (access == Access::Write && !database_->traits_of(sql_name("R_STEP_ATTRIBUTE")).undoable) {
        throw Error("its tables have no transactions, so a failed save would damage it: convert them to InnoDB");
    }
    database_->begin();
    if (access == Access::Create) {
        create_tables();
    } else if (access == Access::Write) {
        lock();
    } else if (settings.kind == DatabaseKind::PostgreSQL) {
        database_->execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }
}

void RepositoryStore::create_tables() {
    if (NamedTable::find(*database_, "", "R_VERSION")) {
        throw Error("the database already holds a repository");
    }
    const ConnectionSettings& settings = database_->settings();
    for (const RepositoryTable& table : repository_tables()) {
        std::vector<std::string> columns;
        for (const RepositoryColumn& column : table.columns) {
            columns.push_back(
                fmt::format("{} {}", column_name(settings, column.name), column_type(settings, column.kind)));
        }
        database_->execute(fmt::format("CREATE TABLE {} ({}){}", sql_name(table.name), join(columns, ", "),
                                       settings.kind == DatabaseKind::MySQL ? " ENGINE=InnoDB CHARSET=utf8mb4" : ""));
        for (RepositoryTable::Index index : table.indexes) {
            for (std::string& column : index.columns) {
                column = column_name(settings, column);
            }
            database_->execute(fmt::format("CREATE {}INDEX {} ON {} ({})", index.is_unique ? "UNIQUE " : "", index.name,
                                           sql_name(table.name), join(index.columns, ", ")));
        }
    }
}

void RepositoryStore::require_known_version() {
    RepositoryRows rows;
    within("the database holds no repository that this login may read", [&] { read(rows, "R_VERSION"); });
    const auto& versions = rows.all("R_VERSION");
    if (const std::string major = versions.empty() ? "unknown" : versions.back()["MAJOR_VERSION"]; major != "5") {
        throw Error(fmt::format("its tables are of version {}, and Lather knows version 5, of Kettle 5 to 9", major));
    }
}

void RepositoryStore::lock() {
    const DatabaseKind kind = database_->settings().kind; // SQLite's transaction is its lock
    if (kind == DatabaseKind::PostgreSQL) {
        database_->execute(fmt::format("LOCK TABLE {} IN ACCESS EXCLUSIVE MODE", sql_name("R_REPOSITORY_LOG")));
    } else if (kind == DatabaseKind::MySQL) {
        std::vector<std::string> locks;
        for (const RepositoryTable& table : repository_tables()) {
            locks.push_back(sql_name(table.name) + " WRITE");
        }
        database_->execute("LOCK TABLES " + join(locks, ", ")); // until the connection closes
    }
}

std::string RepositoryStore::sql_name(std::string_view table) const {
    return kettle_name(database_->settings(), "", table);
}

std::string RepositoryStore::condition_for(const RowSelection& selection) const {
    std::vector<std::string> numbers;
    for (const std::string& id : selection.ids) {
        numbers.push_back(std::to_string(iso::parse_integer(id)));
    }
    return fmt::format(" WHERE {} IN ({})", kettle_name(database_->settings(), selection.column), join(numbers, ","));
}

RepositoryRows RepositoryStore::new_rows() {
    RepositoryRows rows;
    rows.next_id = [this](const RepositoryTable& table) {
        if (!highest_ids_.contains(table.name)) {
            const std::string key = kettle_name(database_->settings(), table.columns.front().name);
            const TextRows highest =
                query_texts(*database_, fmt::format("SELECT MAX({}) FROM {}", key, sql_name(table.name)));
            highest_ids_[table.name] = parse_whole_number(highest.at(0).at(0)).value_or(0);
        }
        return std::to_string(++highest_ids_[table.name]);
    };
    return rows;
}

void RepositoryStore::read(RepositoryRows& rows, std::string_view table) {
    read_where(rows, repository_table(table), "");
}

void RepositoryStore::read(RepositoryRows& rows, const RowSelection& selection) {
    if (!selection.ids.empty()) {
        read_where(rows, repository_table(selection.table), condition_for(selection));
    }
}

void RepositoryStore::read_where(RepositoryRows& rows, const RepositoryTable& table, const std::string& condition) {
    const auto cursor =
        database_->query(fmt::format("SELECT * FROM {}{} ORDER BY 1, 2", sql_name(table.name), condition));
    std::vector<std::size_t> sources; // past the end for a column that the table lacks
    for (const RepositoryColumn& column : table.columns) {
        const auto is_it = [&](const ColumnInfo& each) { return same_name(each.name, column.name); };
        sources.push_back(std::ranges::find_if(cursor->columns(), is_it) - cursor->columns().begin());
        if (database_->settings().kind == DatabaseKind::SQLite && sources.back() < cursor->columns().size()) {
            cursor->read_as(sources.back(), {column.name, Type::String});
        }
    }
    for (std::vector<std::string>& texts : text_rows(*cursor)) {
        RepositoryRow row{&table, std::vector<std::string>(sources.size())};
        for (std::size_t index = 0; index < sources.size(); ++index) {
            if (sources[index] < texts.size()) {
                row.cells[index] = cell_from(table.columns[index].kind, std::move(texts[sources[index]]));
            }
        }
        rows.add_stored(std::move(row));
    }
}

void RepositoryStore::remove(const RowSelection& selection) {
    if (!selection.ids.empty()) {
        database_->execute("DELETE FROM " + sql_name(selection.table) + condition_for(selection));
    }
}

void RepositoryStore::remove_unused_values(const std::vector<std::string>& ids) {
    RepositoryRows users;
    read(users, {"R_CONDITION", "ID_VALUE_RIGHT", ids});
    RowSelection unused{"R_VALUE", "ID_VALUE", ids};
    std::erase_if(unused.ids,
                  [&](const auto& id) { return !users.where("R_CONDITION", "ID_VALUE_RIGHT", id).empty(); });
    remove(unused);
}

const WriteTarget& RepositoryStore::target_of(const RepositoryTable& table) {
    if (!targets_.contains(table.name)) {
        const NamedTable found(*database_, "", table.name);
        WriteTarget target{found.sql()};
        for (const RepositoryColumn& column : table.columns) {
            target.columns.push_back(found.column(column.name));
        }
        targets_[table.name] = std::move(target);
    }
    return targets_[table.name];
}

void RepositoryStore::insert_new(const RepositoryRows& rows) {
    for (const RepositoryTable& table : repository_tables()) {
        const auto added = new_rows_of(rows, table);
        if (added.empty()) {
            continue;
        }
        const WriteTarget& target = target_of(table);
        Batch batch(added.size());
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            const Kind kind = table.columns[index].kind;
            const Type type = type_to_write(kind, target.columns[index], database_->settings().kind);
            ColumnBuilder column(type);
            for (const RepositoryRow* const row : added) {
                column.append_value(value_of(row->cells[index], kind, type));
            }
            batch.add(column.finish());
            if (kind != Kind::Time) {
                require_fit(batch[index], target.columns[index], table.name);
            }
        }
        database_->insert(target, batch);
    }
}

std::string RepositoryStore::script_for_new(const RepositoryRows& rows) {
    std::string script;
    for (const RepositoryTable& table : repository_tables()) {
        for (const RepositoryRow* const row : new_rows_of(rows, table)) {
            std::vector<std::string> names;
            std::vector<std::string> values;
            for (const RepositoryColumn& column : table.columns) {
                if (const std::string& cell = (*row)[column.name]; !cell.empty()) {
                    names.push_back(column_name(database_->settings(), column.name));
                    values.push_back(column.kind == Kind::Key ? cell : database_->dialect().literal(cell));
                }
            }
            script += fmt::format("INSERT INTO {} ({}) VALUES ({});\n", sql_name(table.name), join(names, ", "),
                                  join(values, ", "));
        }
    }
    return script;
}

} // namespace lather
