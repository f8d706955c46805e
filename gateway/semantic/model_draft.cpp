#include "gateway/semantic/model_draft.hpp"

#include "gateway/semantic/model.hpp"
#include "gateway/semantic/names.hpp"
#include "gateway/semantic/yaml.hpp"

#include <fmt/core.h>

namespace lather::gateway {
namespace {

/// Gives `name`, or else `name` with the first number that makes it new.
std::string take_name(std::vector<std::string>& taken, const std::string& name) {
    std::string free = name;
    for (int number = 2; find_name(taken, free, std::identity()); ++number) {
        free = fmt::format("{}_{}", name, number);
    }
    return taken.emplace_back(free);
}

/// CUSTOMER for CUSTOMER_ID, which tells apart two keys to one table.
std::string join_name(const ForeignKey& key) {
    const std::string& column = key.columns.front();
    std::string name = key.columns.size() == 1 && column.size() > 3 && ascii_lower(column).ends_with("_id")
                           ? column.substr(0, column.size() - 3)
                           : key.parent.name;
    std::ranges::replace(name, '.', '_');
    return name;
}

} // namespace

std::string draft_model(const TableInfo& table, Database& database) {
    const auto quote = Yaml::quote;
    const std::string code = table_code(table.name);
    std::vector<std::string> sources{code};
    std::vector<std::string> members = names_of(table.columns, &ColumnInfo::name);
    std::string joins;
    std::string fields;
    std::string measures = fmt::format("  - {{name: {}, aggregate: count}}\n", take_name(members, "row_count"));
    for (const ColumnInfo& column : table.columns) {
        fields += fmt::format("  - {}\n", quote(column.name));
        if (const Type type = exact_field(column).type; !column.key && is_numeric(type) && type != Type::Integer) {
            measures += fmt::format("  - {{name: {}, aggregate: sum, field: {}}}\n",
                                    quote(take_name(members, "total_" + column.name)), quote(column.name));
        }
    }
    for (const ForeignKey& key : table.foreign_keys) {
        const TableInfo parent = find_table(database, table_code(key.parent));
        const std::string name = take_name(sources, join_name(key));
        std::vector<std::string> pairs;
        pairs.reserve(key.columns.size());
        for (std::size_t index = 0; index < key.columns.size(); ++index) {
            pairs.push_back(quote(key.columns[index]) + ": " + quote(key.parent_columns[index]));
        }
        joins += fmt::format("  - {{name: {}, table: {}, on: {{{}}}, cardinality: many_to_one}}\n", quote(name),
                             quote(table_code(parent.name)), join(pairs, ", "));
        for (const ColumnInfo& column : parent.columns) {
            if (!column.key && exact_field(column).type == Type::String) {
                fields +=
                    fmt::format("  - {{name: {}, column: {}}}\n", quote(take_name(members, name + "_" + column.name)),
                                quote(name + "." + column.name));
            }
        }
    }
    return fmt::format("version: 1\nname: {0}\ntable: {0}\n{1}{2}fields:\n{3}measures:\n{4}", quote(code),
                       joins.empty() ? "" : "joins:\n", joins, fields, measures);
}

} // namespace lather::gateway
