#include "engine/database/database.hpp"

#include "engine/base/text.hpp"
#include "engine/database/drivers.hpp"
#include "engine/database/keyed_table.hpp"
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

Database::Database(ConnectionSettings settings, Zone zone, Cancellation stop)
    : settings_(std::move(settings)), dialect_(settings_.kind), zone_(std::move(zone)), stop_(std::move(stop)) {}

void Database::watch(Cancellation stop) {
    stop_ = std::move(stop);
    traits_.clear();
}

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
    return query_each(sql, row_of(parameters), rules);
}

std::vector<ColumnInfo> Database::describe(std::string_view sql) {
    const Batch nulls = row_of(Parameters(split_at_parameters(sql, settings_.kind).size() - 1));
    const std::optional<std::vector<ColumnInfo>> columns = foresee(sql, nulls);
    return columns ? *columns : query_each(sql, nulls, TypeRules::Exact)->columns();
}

std::int64_t Database::execute(std::string_view sql, const Parameters& parameters) {
    return execute_each(sql, row_of(parameters)).front();
}

void Database::execute_script(std::string_view script) {
    for (const std::string_view statement : split_statements(script, settings_.kind)) {
        execute(statement);
    }
}

std::string Database::table_and_columns(const WriteTarget& target) const {
    std::vector<std::string> names;
    for (const ColumnInfo& column : target.columns) {
        names.push_back(dialect_.quote(column.name));
    }
    return fmt::format("{} ({})", target.table, join(names, ", "));
}

std::string Database::insert_statement(const WriteTarget& target) const {
    if (target.columns.empty() && settings_.kind != DatabaseKind::MySQL) {
        return fmt::format("INSERT INTO {} DEFAULT VALUES", target.table);
    }
    return fmt::format("INSERT INTO {} VALUES ({})", table_and_columns(target), placeholders(target.columns.size()));
}

void Database::insert(const WriteTarget& target, const Batch& rows) {
    execute_each(insert_statement(target), spelled_for(target.columns, rows));
}

Column Database::insert_for_keys(const WriteTarget& target, const Batch& rows, const std::string& key) {
    if (settings_.kind == DatabaseKind::Oracle) {
        throw fatal_error("Oracle does not report generated keys through ODBC: take them from a sequence");
    }
    const std::string sql =
        settings_.kind == DatabaseKind::SqlServer
            ? fmt::format("INSERT INTO {} OUTPUT INSERTED.{} VALUES ({})", table_and_columns(target),
                          dialect_.quote(key), placeholders(target.columns.size()))
            : insert_statement(target) + " RETURNING " + dialect_.quote(key);
    const std::unique_ptr<Cursor> cursor = query_each(sql, spelled_for(target.columns, rows), TypeRules::Exact);
    cursor->read_as(0, {key, Type::Integer});
    const Batch keys = cursor->rest();
    if (keys.rows() != rows.rows()) {
        throw DatabaseError("the database gave no generated key");
    }
    return keys[0];
}

WriteCounts Database::upsert(const WriteTarget& target, const std::vector<std::size_t>& keys, const Batch& rows) {
    std::vector<KeyCondition> conditions;
    std::vector<Assignment> values;
    for (std::size_t index = 0; index < target.columns.size(); ++index) {
        const bool is_key = std::ranges::find(keys, index) != keys.end();
        values.push_back({target.columns[index], index, !is_key});
        if (is_key) {
            conditions.push_back({target.columns[index], KeyTest::Equal, index});
        }
    }
    KeyedTable table(*this, target.table, std::move(conditions), std::move(values));
    WriteCounts counts;
    for (const RowList& wave : table.waves(rows, true)) {
        const Batch part = rows.take(wave);
        std::vector<Flag> found(part.rows());
        for (const RowIndex origin : table.find(part, {}).origins) {
            found[origin] = 1;
        }
        const RowList known = rows_where(found);
        table.insert(part.take(rows_where(found, false)));
        table.update(part.take(known));
        counts.updated += std::ssize(known);
    }
    counts.inserted = static_cast<std::int64_t>(rows.rows()) - counts.updated;
    return counts;
}

const TableTraits& Database::traits_of(const std::string& table) {
    const auto found = traits_.find(table);
    return found != traits_.end() ? found->second : traits_.emplace(table, find_traits(table)).first->second;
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
    undo_savepoint();
}

bool Database::undo_savepoint() {
    const bool sql_server = settings_.kind == DatabaseKind::SqlServer;
    execute(fmt::format("ROLLBACK {} lather_{}", sql_server ? "TRANSACTION" : "TO SAVEPOINT", savepoints_ - 1));
    const bool whole = rollback_was_whole();
    release_savepoint();
    return whole;
}

std::optional<Rejection> Database::attempt(const std::function<void()>& work, bool undo) {
    const bool guarded = undo && in_transaction_;
    if (guarded) {
        savepoint();
    }
    std::optional<Rejection> refusal;
    try {
        work();
    } catch (const DatabaseError& error) {
        if (error.fatal) {
            throw;
        }
        refusal = {error.what()};
    } catch (const ValueError& error) {
        refusal = {error.what()};
    }
    if (guarded && refusal) {
        refusal->undone = undo_savepoint();
    } else if (guarded) {
        release_savepoint();
    }
    return refusal;
}

} // namespace lather
