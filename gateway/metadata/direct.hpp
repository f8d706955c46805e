#pragma once

#include "engine/database/database.hpp"
#include "gateway/metadata/client.hpp"

namespace lather::metadata {

/// Runs a query on the caller's own database, taking only the SQL and the fields from the service.
std::unique_ptr<Cursor> query_directly(Client& client, Database& database, const Query& query);

} // namespace lather::metadata
