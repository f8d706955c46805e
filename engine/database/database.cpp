#include "engine/database/database.hpp"

#include "engine/base/text.hpp"
#include "engine/database/sql_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

Batch row_of(const Parameters& parameters) {
    Batch row(1);
    for (const auto& [type, value] : parameters) {
        row.add(Column::repeated(type, value, 1));
    }
    return row;
}

} // namespace

Batch Cursor::rest() {
    constexpr std::size_t rows_at_once = 4096;
    std::vector<Batch> parts;
    while (std::optional<Batch> part = next(rows_at_once)) {
        parts.push_back(std::move(*part));
    }
    return parts.empty() ? BatchBuilder(schema_).finish() : Batch::concatenated(parts);
}

Database::Database(ConnectionSettings settings, Zone zone, Cancellation stop)
    : settings_(std::move(settings)), dialect_(settings_.kind), zone_(std::move(zone)), stop_(std::move(stop)) {}

bool Database::alive() {
    try {
        query(settings_.kind == DatabaseKind::Oracle ? "SELECT 1 FROM DUAL" : "SELECT 1")->rest();
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

Schema Database::schema_of(const std::vector<ColumnInfo>& columns, TypeRules rules) const {
    Schema schema;
    for (const ColumnInfo& column : columns) {
        schema.add(rules == TypeRules::Exact ? exact_field(column) : kettle_field(column, settings_.timestamps));
    }
    return schema;
}

std::unique_ptr<Cursor> Database::query(std::string_view sql, const Parameters& parameters, TypeRules rules) {
    return query_row(sql, row_of(parameters), 0, rules);
}

std::int64_t Database::execute(std::string_view sql, const Parameters& parameters) {
    return execute_each(sql, row_of(parameters)).front();
}

void Database::execute_script(std::string_view script) {
    for (const std::string_view statement : split_statements(script, settings_.kind)) {
        execute(statement);
    }
}

std::string Database::insert_statement(const WriteTarget& target) const {
    std::vector<std::string> names;
    for (const ColumnInfo& column : target.columns) {
        names.push_back(dialect_.quote(column.name));
    }
    return fmt::format("INSERT INTO {} ({}) VALUES ({})", target.table, join(names, ", "), placeholders(names.size()));
}

void Database::insert(const WriteTarget& target, const Batch& rows) {
    execute_each(insert_statement(target), spelled_for(target.columns, rows));
}

WriteCounts Database::upsert(const WriteTarget& target, const std::vector<std::size_t>& keys, const Batch& rows) {
    std::vector<std::string> assignments;
    std::vector<std::string> conditions;
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < target.columns.size(); ++index) {
        if (keys.size() == target.columns.size() || std::ranges::find(keys, index) == keys.end()) {
            assignments.push_back(dialect_.quote(target.columns[index].name) + " = ?");
            order.push_back(index);
        }
    }
    for (const std::size_t index : keys) {
        conditions.push_back(dialect_.quote(target.columns[index].name) + " = ?");
        order.push_back(index);
    }
    const std::string update =
        fmt::format("UPDATE {} SET {} WHERE {}", target.table, join(assignments, ", "), join(conditions, " AND "));
    WriteCounts counts;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        const Batch one = rows.slice(row, 1);
        if (execute_each(update, spelled_for(target.columns, one).select(order)).front() > 0) {
            ++counts.updated;
        } else {
            insert(target, one);
            ++counts.inserted;
        }
    }
    return counts;
}

void Database::change_transaction(TransactionStep step) {
    if (step == TransactionStep::Begin) {
        execute("BEGIN");
    } else {
        execute(step == TransactionStep::Commit ? "COMMIT" : "ROLLBACK");
    }
}

void Database::begin() {
    change_transaction(TransactionStep::Begin);
    in_transaction_ = true;
    savepoints_ = 0;
}

void Database::commit() {
    change_transaction(TransactionStep::Commit);
    in_transaction_ = false;
}

void Database::rollback() noexcept {
    if (!std::exchange(in_transaction_, false)) {
        return;
    }
    const Cancellation stop = stop_;
    try {
        stop_ = Cancellation();
        change_transaction(TransactionStep::Rollback);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the database has then ended it by itself
    }
    stop_ = stop;
}

void Database::savepoint() {
    const bool sql_server = settings_.kind == DatabaseKind::SqlServer;
    execute(fmt::format("{} lather_{}", sql_server ? "SAVE TRANSACTION" : "SAVEPOINT", savepoints_));
    ++savepoints_;
}

void Database::release_savepoint() {
    if (settings_.kind != DatabaseKind::SqlServer && settings_.kind != DatabaseKind::Oracle) {
        execute(fmt::format("RELEASE SAVEPOINT lather_{}", savepoints_ - 1));
    }
    --savepoints_;
}

void Database::rollback_to_savepoint() {
    const bool sql_server = settings_.kind == DatabaseKind::SqlServer;
    execute(fmt::format("ROLLBACK {} lather_{}", sql_server ? "TRANSACTION" : "TO SAVEPOINT", savepoints_ - 1));
    release_savepoint();
}

} // namespace lather
