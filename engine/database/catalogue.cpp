#include "engine/database/catalogue.hpp"

#include "engine/value/iso.hpp"

namespace lather {

TextRows text_rows(Cursor& cursor) {
    const Batch batch = cursor.rest();
    TextRows rows(batch.rows());
    for (std::size_t row = 0; row < batch.rows(); ++row) {
        for (const Column& column : batch.columns()) {
            const Type type = column.type() == Type::Binary ? Type::String : column.type();
            rows[row].push_back(iso::to_text(column.at(row), type, Zone()));
        }
    }
    return rows;
}

TextRows query_texts(Database& database, std::string_view sql, const std::vector<std::string>& parameters) {
    Parameters values;
    for (const std::string& text : parameters) {
        values.push_back({Type::String, text});
    }
    return text_rows(*database.query(sql, values));
}

std::vector<std::string> unique_columns(Database& database, const std::string& table) {
    const DatabaseKind kind = database.settings().odbc.empty() ? database.dialect().kind() : DatabaseKind::Generic;
    TextRows rows;
    std::size_t place = 0;
    if (kind == DatabaseKind::PostgreSQL) {
        rows = query_texts(database,
                           "SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY "
                           "(indkey) WHERE indisunique AND indrelid = to_regclass(?)",
                           {table});
    } else if (kind == DatabaseKind::MySQL) {
        rows = query_texts(database, "SHOW INDEX FROM " + table + " WHERE Non_unique = 0");
        place = 4;
    } else if (kind == DatabaseKind::SQLite) {
        rows = query_texts(database,
                           "SELECT c.name FROM sqlite_master t, pragma_index_list(t.name) i, pragma_index_info(i.name) "
                           "c WHERE i.[unique] AND lower(trim(?, '`')) IN (lower(t.name), 'main.' || lower(t.name))",
                           {table});
    }
    std::vector<std::string> names;
    for (const auto& row : rows) {
        names.push_back(row[place]);
    }
    return names;
}

std::vector<TableEntry> table_entries(std::string_view schema, const TextRows& rows) {
    std::vector<TableEntry> entries;
    for (const auto& row : rows) {
        entries.push_back({{std::string(schema), row[0]}, row[1].find("VIEW") != std::string::npos});
    }
    return entries;
}

void set_primary_key(TableInfo& table, const TextRows& rows) {
    for (const auto& row : rows) {
        table.primary_key.push_back(row[0]);
        for (ColumnInfo& column : table.columns) {
            if (column.name == row[0]) {
                column.key = true;
                column.nullable = false;
            }
        }
    }
}

void set_foreign_keys(TableInfo& table, const TextRows& rows) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const auto& row = rows[index];
        if (index == 0 || row[0] != rows[index - 1][0]) {
            table.foreign_keys.push_back({.parent = {row[2], row[3]}});
        }
        table.foreign_keys.back().columns.push_back(row[1]);
        table.foreign_keys.back().parent_columns.push_back(row[4]);
    }
}

} // namespace lather
