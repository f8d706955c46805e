#include "gateway/semantic/connection_pool.hpp"

#include "engine/base/text.hpp"
#include "gateway/semantic/refusal.hpp"

namespace lather::gateway {

using namespace std::chrono_literals;

ConnectionPool::Lease ConnectionPool::lease(const Cancellation& stop) {
    std::unique_ptr<Database> database;
    {
        std::unique_lock lock(mutex_);
        const auto deadline = std::chrono::steady_clock::now() + 30s;
        while (!freed_.wait_for(lock, 100ms, [&] { return free_places_ > 0; })) {
            stop.check();
            if (std::chrono::steady_clock::now() > deadline) {
                throw Refusal(Refusal::Reason::Busy, "every connection to " + in_quotes(settings_.name) + " is in use");
            }
        }
        --free_places_;
        if (!idle_.empty()) {
            database = std::move(idle_.back());
            idle_.pop_back();
            database->watch(stop);
        }
    }
    try {
        if (!database || !database->alive()) {
            database = open_database(settings_, Zone(), stop);
        }
    } catch (...) {
        give_back(nullptr);
        throw;
    }
    return {database.release(), [this](Database* used) { give_back(std::unique_ptr<Database>(used)); }};
}

void ConnectionPool::give_back(std::unique_ptr<Database> database) {
    // Closing rolls back, and leaves no doubt about what a stopped statement left behind.
    if (database && (database->in_transaction() || database->cancellation().requested())) {
        database.reset();
    }
    const std::scoped_lock lock(mutex_);
    if (database) {
        idle_.push_back(std::move(database));
    }
    ++free_places_;
    freed_.notify_one();
}

} // namespace lather::gateway
