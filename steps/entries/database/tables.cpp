#include "engine/base/log.hpp"
#include "engine/database/kettle_names.hpp"
#include "steps/entries/database/connection.hpp"
#include "steps/entries/result_texts.hpp"

namespace lather {
namespace {

struct TableExists {
    std::string connection;
    TableName table;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.expanded("schemaname", table.schema, "The table's schema.");
        spec.expanded("tablename", table.name, "The table or view.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        return NamedTable::find(*connect(connection, context), table.schema, table.name).has_value();
    }
};

struct TruncateTables {
    std::string connection;
    bool from_rows = false;
    std::vector<TableName> listed;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.flag("arg_from_previous", from_rows, "Takes a table and perhaps its schema from each result row.");
        spec.list("fields/field", listed, "The tables.", [&](TableName& table) {
            spec.expanded("name", table.name, "The table.");
            spec.expanded("schemaname", table.schema, "Its schema.");
        });
    }

    bool execute(EntryContext& context, Result& result) const {
        std::vector<TableName> names = from_rows ? std::vector<TableName>() : listed;
        for (const auto& row : from_rows ? result_texts(result, context, 1, 2) : RowTexts()) {
            names.push_back({row[1], row[0]});
        }
        std::erase_if(names, [](const TableName& table) { return table.name.empty(); });
        result.deleted = 0;
        if (names.empty()) {
            return true;
        }
        const std::unique_ptr<Database> database = connect(connection, context);
        std::vector<NamedTable> tables;
        tables.reserve(names.size());
        for (const TableName& table : names) {
            tables.emplace_back(*database, table.schema, table.name);
        }
        const bool has_truncate = database->dialect().kind() != DatabaseKind::SQLite;
        for (const NamedTable& table : tables) {
            database->execute((has_truncate ? "TRUNCATE TABLE " : "DELETE FROM ") + table.sql());
            context.log().detailed("Emptied " + table.sql());
            ++result.deleted;
        }
        return true;
    }
};

} // namespace

EntryType table_exists_entry() {
    return entry_type<TableExists>({
        .id = "TABLE_EXISTS",
        .title = "Table exists",
        .summary = "Succeeds if a table or view exists.",
    });
}

EntryType truncate_tables_entry() {
    return entry_type<TruncateTables>({
        .id = "TRUNCATE_TABLES",
        .title = "Truncate tables",
        .summary = "Empties tables, in order.",
        .notes = "If one of them does not exist, none is emptied.",
    });
}

} // namespace lather
