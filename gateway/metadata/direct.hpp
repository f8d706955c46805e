#pragma once

#include "engine/database/database.hpp"
#include "gateway/metadata/client.hpp"

namespace lather::metadata {

/// Reads the rows of a query from the caller's own database, with only the metadata from the service.
/// The rows are those that the service would give.
class DirectReader {
public:
    /// Connects, read-only, because the SQL comes from elsewhere. Zoneless times are read in `zone`.
    DirectReader(ConnectionSettings settings, Zone zone, const Cancellation& stop);

    /// Runs the query. With a `table` ("NAME" or "SCHEMA.NAME"), the service is asked for nothing but loadFields.
    const Schema& open(Client& client, const Query& query, std::string_view table);
    /// Up to `rows` rows; nothing at the end.
    std::optional<Batch> next(std::size_t rows);

private:
    MetaFields run_service_sql(const ExecSql& exec);
    MetaFields run_own_sql(const MetaFields& fields, const Query& query, std::string_view table);

    Zone zone_;
    std::unique_ptr<Database> database_;
    std::unique_ptr<Cursor> cursor_;
    std::vector<std::size_t> zoneless_columns_;
};

} // namespace lather::metadata
