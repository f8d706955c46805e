#pragma once

#include "engine/database/database.hpp"

namespace lather::gateway {

/// A model file to start from: the table's columns, a join for each foreign key with the joined table's text
/// columns, a count of the rows, and a sum for each decimal or floating-point column.
std::string draft_model(const TableInfo& table, Database& database);

} // namespace lather::gateway
