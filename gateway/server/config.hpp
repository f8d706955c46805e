#pragma once

#include "gateway/server/http_server.hpp"
#include "gateway/service/service.hpp"

namespace lather::gateway {

/// What `lather serve --config` reads. docs/metadata-service.md describes the file.
struct GatewayConfig {
    ListenSettings listen;
    ServiceSettings service;
    std::string users_file;
    std::optional<Identity> anonymous; ///< the rights of a caller with no login, if there may be one

    /// Errors begin "FILE:LINE: ". It connects to no database.
    static GatewayConfig load(const std::string& path);

    /// Throws an Error that offers the nearest names.
    const DataSourceSettings& source(std::string_view name) const;
    /// Refuses rights to data sources that do not exist, and spells the others as the config does.
    void check_rights(Identity& user) const;
};

} // namespace lather::gateway
