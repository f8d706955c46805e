#pragma once

#include "gateway/server/config.hpp"
#include "gateway/server/users.hpp"

#include <thread>

namespace lather::gateway {

/// The running server: it answers from construction until destruction, on threads of its own.
class Gateway {
public:
    /// `stop` interrupts only the waits for databases while models are read.
    Gateway(GatewayConfig config, const Log& log, const Cancellation& stop);
    ~Gateway();

    /// Of the metadata service.
    std::string url() const;

private:
    Admission admit(const RequestHead& head);
    void maintain();

    const GatewayConfig config_;
    const std::string scheme_;
    Log log_;
    Users users_;
    MetaService service_;
    HttpServer server_;
    Cancellation closing_;
    std::thread maintenance_;
};

} // namespace lather::gateway
