#include "steps/database/key_source.hpp"

#include "engine/database/kettle_names.hpp"

#include <fmt/core.h>

#include <mutex>
#include <numeric>

namespace lather {
namespace {

/// Shared by all steps and copies that take keys from one table's maximum.
struct Maximum {
    std::mutex mutex;
    std::optional<std::int64_t> value;
};

std::vector<std::int64_t> integers_of(Cursor& cursor) {
    cursor.read_as(0, {cursor.schema()[0].name, Type::Integer});
    const Batch rows = cursor.rest();
    const std::span<const std::int64_t> values = rows[0].values<std::int64_t>();
    return {values.begin(), values.end()};
}

std::vector<std::int64_t> above_maximum(Database& database, const std::string& table, const std::string& column,
                                        std::size_t count, const Environment& environment) {
    const std::string sql = fmt::format("SELECT max({}) FROM {}", database.dialect().quote(column), table);
    auto& maximum = environment.shared<Maximum>(database.settings().jdbc_url() + sql);
    const std::scoped_lock lock(maximum.mutex);
    if (!maximum.value) {
        maximum.value = integers_of(*database.query(sql)).at(0);
    }
    std::vector<std::int64_t> keys(count);
    std::iota(keys.begin(), keys.end(), *maximum.value + 1);
    *maximum.value += static_cast<std::int64_t>(count);
    return keys;
}

} // namespace

std::vector<std::int64_t> sequence_values(Database& database, std::string_view schema, std::string_view sequence,
                                          std::size_t count) {
    const std::string name = sequence.find('.') == std::string_view::npos
                                 ? kettle_name(database.settings(), schema, sequence)
                                 : std::string(sequence);
    switch (database.dialect().kind()) {
    case DatabaseKind::PostgreSQL:
        return integers_of(*database.query(
            fmt::format("SELECT nextval({}) FROM generate_series(1, {})", database.dialect().literal(name), count)));
    case DatabaseKind::Oracle:
        return integers_of(
            *database.query(fmt::format("SELECT {}.nextval FROM DUAL CONNECT BY level <= {}", name, count)));
    case DatabaseKind::SQLite:
        throw Error("SQLite has no sequences");
    default:
        return integers_of(*database.query_each("SELECT NEXT VALUE FOR " + name, Batch(count), TypeRules::Exact));
    }
}

void KeySource::describe(Spec& spec) {
    spec.text("fields/return/name", column, "The column of the technical key.");
    spec.choice("fields/return/creation_method", stated,
                {{"tablemax", Method::TableMaximum}, {"sequence", Method::Sequence}, {"autoinc", Method::Generated}},
                "Whether a new key is the table's greatest plus one, comes from a sequence, or is generated.");
    spec.flag("fields/return/use_autoinc", generated, "In files with no creation method, whether it is generated.");
    spec.expanded("sequence", sequence, "The sequence.");
}

KeySource::Method KeySource::method() const {
    if (stated != Method::Unstated) {
        return stated;
    }
    return !sequence.empty() ? Method::Sequence : generated ? Method::Generated : Method::TableMaximum;
}

Column KeySource::insert(Database& database, const KeyedTable& table, const ColumnInfo& key, std::string_view schema,
                         const Batch& rows, const Environment& environment) const {
    if (rows.empty()) {
        return Column::nulls(Type::Integer, 0);
    }
    auto [target, values] = table.insertion(rows);
    if (method() == Method::Generated) {
        return database.insert_for_keys(target, values, key.name);
    }
    Column keys(Type::Integer, method() == Method::Sequence
                                   ? sequence_values(database, schema, sequence, rows.rows())
                                   : above_maximum(database, target.table, key.name, rows.rows(), environment));
    target.columns.push_back(key);
    values.add(keys);
    database.insert(target, values);
    return keys;
}

} // namespace lather
