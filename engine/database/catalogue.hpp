// Turns what each driver asks of its database's catalogue into descriptions.
#pragma once

#include "engine/database/database.hpp"

namespace lather {

/// The rows of a query, as texts. Null is empty.
using TextRows = std::vector<std::vector<std::string>>;

TextRows text_rows(Cursor& cursor);
TextRows query_texts(Database& database, std::string_view sql, const std::vector<std::string>& parameters = {});

/// The columns that are part of a unique index. `table` is SQL, as in a WriteTarget. ODBC's are not looked for.
std::vector<std::string> unique_columns(Database& database, const std::string& table);

/// From rows of a name and a kind, which has VIEW in it for a view.
std::vector<TableEntry> table_entries(std::string_view schema, const TextRows& rows);
/// From the key's columns, one a row, in order.
void set_primary_key(TableInfo& table, const TextRows& rows);
/// From rows of the key's name, column, parent's schema, parent and parent's column, with each key's rows together.
void set_foreign_keys(TableInfo& table, const TextRows& rows);

} // namespace lather
