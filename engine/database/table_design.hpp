// The CREATE and ALTER statements that make a table fit the rows that are written to it.
#pragma once

#include "engine/database/database.hpp"

namespace lather {

/// The table that a step needs. Names are as the user typed them.
struct TableDesign {
    std::string schema;
    std::string table;
    Schema fields;
    std::string technical_key; ///< a first column and primary key that is not among the fields, or empty
    bool key_is_generated = false;
    std::vector<std::string> indexed;     ///< the columns that rows are looked up by
    std::vector<std::string> primary_key; ///< where there is no technical key

    /// Does nothing if the column is there.
    void add(const std::string& column, Field field);
};

/// A column type that holds every value of the field.
std::string column_type_for(const ConnectionSettings& settings, const Field& field);

/// Each statement ends with a semicolon and a line break.
std::string create_statements(const ConnectionSettings& settings, const TableDesign& design);
/// Creates the table, or adds and widens columns. Nothing is dropped or narrowed. Empty if the table fits.
std::string statements_for(Database& database, const TableDesign& design);

} // namespace lather
