#include "gateway/service/sessions.hpp"

#include "engine/base/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <sodium.h>

namespace lather::gateway {

void DiskShare::grow(std::size_t bytes) {
    size_ += static_cast<std::int64_t>(bytes);
    if ((used_ += static_cast<std::int64_t>(bytes)) > megabytes_ * 1'000'000) {
        throw Refusal(Refusal::Reason::Limit,
                      fmt::format("this login's open queries and writes need more than {} MB of the server's disk "
                                  "(limits.disk_megabytes)",
                                  megabytes_));
    }
}

std::string Sessions::add(const std::string& owner, std::shared_ptr<Session> session) {
    std::string id(16, '\0');
    randombytes_buf(id.data(), id.size());
    id = to_hex(id);
    const std::scoped_lock lock(mutex_);
    std::int64_t open = 0;
    std::vector<decltype(entries_)::iterator> finished;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (entry->second.owner == owner) {
            entry->second.session->is_open() ? void(++open) : finished.push_back(entry);
        }
    }
    constexpr std::size_t most_finished = 1000;
    if (finished.size() >= most_finished) {
        entries_.erase(*std::ranges::min_element(finished, {}, [](const auto& entry) { return entry->second.used; }));
    }
    if (open >= most_open_) {
        throw Refusal(Refusal::Reason::Busy,
                      fmt::format("this login is at its limit of {} (limits.{}): close a {}, or wait until one expires",
                                  most_open_, limit_name_, kind_));
    }
    entries_[id] = {owner, std::move(session), Clock::now()};
    return id;
}

std::shared_ptr<Session> Sessions::find(const std::string& owner, const std::string& id) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(id);
    if (found == entries_.end() || found->second.owner != owner) {
        throw Refusal(
            Refusal::Reason::Expired,
            fmt::format("no such {}: it was closed, it expired after {} idle seconds, or the server restarted", kind_,
                        longest_idle_.count()));
    }
    found->second.used = Clock::now();
    return found->second.session;
}

template <class Chosen> void Sessions::close_where(Chosen chosen) {
    // Destroying a session waits for its thread, so that happens after the lock is released.
    std::vector<std::shared_ptr<Session>> closed;
    const std::scoped_lock lock(mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end();) {
        if (chosen(entry->first, entry->second)) {
            closed.emplace_back(std::move(entry->second.session))->cancel();
            entry = entries_.erase(entry);
        } else {
            ++entry;
        }
    }
}

void Sessions::close(const std::string& owner, const std::string& id) {
    close_where([&](const std::string& each, const Entry& entry) { return each == id && entry.owner == owner; });
}

void Sessions::close_idle() {
    close_where([&, now = Clock::now()](const std::string& /*id*/, Entry& entry) {
        if (entry.session.use_count() > 1) {
            entry.used = now;
        }
        return now - entry.used > longest_idle_;
    });
}

void Sessions::close_all() {
    close_where([](const std::string& /*id*/, const Entry& /*entry*/) { return true; });
}

} // namespace lather::gateway
