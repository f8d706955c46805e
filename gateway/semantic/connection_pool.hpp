#pragma once

#include "engine/database/database.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace lather::gateway {

/// Keeps up to a number of connections to one database. Safe on any thread; it must outlive its leases.
/// Its connections are in UTC, which has no gaps, so zoneless times pass through unchanged.
class ConnectionPool {
public:
    /// Destroying it gives the connection back.
    using Lease = std::unique_ptr<Database, std::function<void(Database*)>>;

    ConnectionPool(ConnectionSettings settings, std::size_t most)
        : settings_(std::move(settings)), free_places_(most) {}

    /// Waits for a connection, and throws a Refusal if none comes free in half a minute.
    Lease lease(const Cancellation& stop);

private:
    void give_back(std::unique_ptr<Database> database);

    const ConnectionSettings settings_;
    std::mutex mutex_;
    std::condition_variable freed_;
    std::size_t free_places_;
    std::vector<std::unique_ptr<Database>> idle_;
};

} // namespace lather::gateway
