#include "gateway/metadata/direct.hpp"

#include "engine/base/text.hpp"
#include "gateway/cells/cells.hpp"
#include "gateway/semantic/names.hpp"
#include "gateway/semantic/query_plan.hpp"

#include <fmt/core.h>

namespace lather::metadata {
namespace {

constexpr std::string_view table_prefix = "Table^";

/// Nothing if the service does not offer it, and the id names a table that can be read without it.
std::optional<ExecSql> ask_for_sql(Client& client, const Query& query) {
    try {
        return client.exec_sql(query);
    } catch (Error& error) {
        if (!means_unknown_operation(error)) {
            throw;
        }
        if (!query.id.starts_with(table_prefix)) {
            error.add_context("the service gives no SQL, so name the `table` to read");
            throw;
        }
        return std::nullopt;
    }
}

/// The same wall-clock times, moved from UTC to `zone`.
Column moved_to(const Zone& zone, const Column& times) {
    const Zone utc;
    ColumnBuilder moved(times.type(), times.size());
    for (std::size_t row = 0; row < times.size(); ++row) {
        times.is_null(row) ? moved.append_null()
                           : moved.append(zone.to_instant(utc.to_civil(times.values<Instant>()[row])));
    }
    return moved.finish();
}

} // namespace

DirectReader::DirectReader(ConnectionSettings settings, Zone zone, const Cancellation& stop) : zone_(std::move(zone)) {
    settings.read_only = true;
    settings.create_file = false;
    // In UTC, as the service's own connections are, so that its SQL and its values mean the same here.
    database_ = open_database(settings, Zone(), stop);
}

const Schema& DirectReader::open(Client& client, const Query& query, std::string_view table) {
    const std::optional<ExecSql> exec = table.empty() ? ask_for_sql(client, query) : std::nullopt;
    const MetaFields fields =
        exec ? run_service_sql(*exec)
             : run_own_sql(client.fields(query.id), query,
                           table.empty() ? query.id.substr(table_prefix.size()) : std::string(table));
    const Schema schema = schema_of(fields);
    if (cursor_->schema().size() != schema.size()) {
        throw Error(fmt::format("the SQL gives {} columns for {} fields", cursor_->schema().size(), schema.size()));
    }
    for (std::size_t index = 0; index < schema.size(); ++index) {
        cursor_->read_as(index, schema[index]);
        if (is_temporal(schema[index].type) && !carries_zone(fields[index].column.type)) {
            zoneless_columns_.push_back(index);
        }
    }
    return cursor_->schema();
}

MetaFields DirectReader::run_service_sql(const ExecSql& exec) {
    const ConnectionSettings& settings = database_->settings();
    if (database_kind_named(exec.database_type) != settings.kind) {
        throw Error(fmt::format("the service's SQL is for {}, but the connection {} is to {}", exec.database_type,
                                in_quotes(settings.name), database_kind_name(settings.kind)));
    }
    Parameters values;
    for (const auto& [type, text] : exec.bound) {
        const ColumnInfo column{.type = type};
        values.push_back({exact_field(column).type, gateway::parse_column_value(text, column)});
    }
    cursor_ = database_->query(exec.sql, values);
    return exec.fields;
}

MetaFields DirectReader::run_own_sql(const MetaFields& fields, const Query& query, std::string_view table) {
    const TableInfo stored = gateway::find_table(*database_, table);
    TableInfo described{.name = stored.name};
    for (const MetaField& field : fields) {
        const std::size_t index = gateway::index_of_name(stored.columns, field.code, &ColumnInfo::name, "column");
        described.columns.emplace_back(field.column).name = stored.columns[index].name;
    }
    const Dialect& dialect = database_->dialect();
    const gateway::ModelView view(std::make_shared<const gateway::Model>(gateway::model_of_table(described, dialect)),
                                  {});
    const gateway::QueryPlan plan = gateway::plan_query(view, query, dialect);
    cursor_ = plan.run(*database_);

    MetaFields result;
    for (const gateway::ResultColumn& column : plan.columns) {
        const std::optional<std::size_t> index = gateway::find_name(fields, column.name, &MetaField::code);
        result.push_back(index ? fields[*index] : MetaField{.column = column.column});
    }
    return result;
}

std::optional<Batch> DirectReader::next(std::size_t rows) {
    std::optional<Batch> batch = cursor_->next(rows);
    if (batch) {
        for (const std::size_t index : zoneless_columns_) {
            batch->set(index, moved_to(zone_, (*batch)[index]));
        }
    }
    return batch;
}

} // namespace lather::metadata
