#include "gateway/metadata/direct.hpp"

#include "engine/base/text.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

namespace lather::metadata {
namespace {

Parameters bound_values(const ExecSql& exec, const Zone& zone) {
    Parameters parameters;
    for (const auto& [sql_type, text] : exec.bound) {
        const Type type = exact_field({.type = sql_type}).type;
        parameters.push_back({type, text ? iso::parse_value(*text, type, zone) : Value()});
    }
    return parameters;
}

std::unique_ptr<Cursor> run(const ExecSql& exec, Database& database) {
    const DatabaseKind kind = database.settings().kind;
    if (database_kind_named(exec.database_type) != kind) {
        throw Error(fmt::format("the service's SQL is for {}, but the connection {} is to {}", exec.database_type,
                                in_quotes(database.settings().name), database_kind_name(kind)));
    }
    std::unique_ptr<Cursor> cursor = database.query(exec.sql, bound_values(exec, database.zone()));
    const Schema schema = schema_of(exec.fields);
    if (cursor->schema().size() != schema.size()) {
        throw Error(
            fmt::format("the service's SQL gives {} columns for {} fields", cursor->schema().size(), schema.size()));
    }
    for (std::size_t index = 0; index < schema.size(); ++index) {
        cursor->read_as(index, schema[index]);
    }
    return cursor;
}

} // namespace

std::unique_ptr<Cursor> query_directly(Client& client, Database& database, const Query& query) {
    return run(client.exec_sql(query), database);
}

} // namespace lather::metadata
