// What stays open between calls, and what each user may have of it.
#pragma once

#include "gateway/semantic/refusal.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>

namespace lather::gateway {

/// One holder's part of a user's disk space, given back on destruction. For one thread at a time.
class DiskShare {
public:
    DiskShare(std::atomic<std::int64_t>& used, std::int64_t megabytes) : used_(used), megabytes_(megabytes) {}
    DiskShare(DiskShare&& other) noexcept
        : used_(other.used_), megabytes_(other.megabytes_), size_(std::exchange(other.size_, 0)) {}
    ~DiskShare() { release(); }

    /// Throws a Refusal once the user is past the limit.
    void grow(std::size_t bytes);
    void release() { used_ -= std::exchange(size_, 0); }

private:
    std::atomic<std::int64_t>& used_;
    std::int64_t megabytes_;
    std::int64_t size_ = 0;
};

/// A query or a write.
class Session {
public:
    virtual ~Session() = default;

    /// Makes its work, and the calls that wait for it, end soon. Safe on any thread.
    virtual void cancel() const = 0;
    /// Whether it counts against its user's limit. Of the others, each user's latest are kept for retries.
    virtual bool is_open() const { return true; }
};

/// Sessions of one kind, under ids that cannot be guessed. Only its owner reaches one. Safe on any thread.
class Sessions {
public:
    /// `kind` and `limit_name` are for messages.
    Sessions(std::string_view kind, std::string_view limit_name, std::int64_t most_open, std::int64_t idle_seconds)
        : kind_(kind), limit_name_(limit_name), most_open_(most_open), longest_idle_(idle_seconds) {}

    /// Gives the id.
    std::string add(const std::string& owner, std::shared_ptr<Session> session);
    /// While the result is held, the session does not expire.
    std::shared_ptr<Session> find(const std::string& owner, const std::string& id);
    void close(const std::string& owner, const std::string& id);
    void close_idle();
    void close_all();

private:
    using Clock = std::chrono::steady_clock;

    struct Entry {
        std::string owner;
        std::shared_ptr<Session> session;
        Clock::time_point used;
    };

    template <class Chosen> void close_where(Chosen chosen);

    std::string_view kind_;
    std::string_view limit_name_;
    std::int64_t most_open_;
    std::chrono::seconds longest_idle_;
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

} // namespace lather::gateway
