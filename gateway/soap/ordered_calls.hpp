#pragma once

#include "gateway/soap/client.hpp"

#include <deque>
#include <future>

namespace lather {

/// Calls in flight whose replies are decoded side by side, and handed over in the order in which they were added.
template <class Result> class OrderedCalls {
public:
    OrderedCalls() = default;
    OrderedCalls(const OrderedCalls&) = delete;
    OrderedCalls& operator=(const OrderedCalls&) = delete;
    ~OrderedCalls() { clear(); }

    std::size_t size() const { return entries_.size(); }
    bool empty() const { return entries_.empty(); }

    /// `finish(SoapCall&)` waits for the reply and decodes it, on a thread of its own.
    template <class Finish> void add(SoapCall call, Finish finish) {
        Entry& entry = entries_.emplace_back(std::move(call));
        entry.result = std::async(std::launch::async, std::move(finish), std::ref(entry.call));
    }

    /// Whether next() would return at once.
    bool ready() const {
        return entries_.front().result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    /// The oldest call's result, or what its `finish` threw.
    Result next() {
        std::future<Result> result = std::move(entries_.front().result);
        result.wait();
        entries_.pop_front();
        return result.get();
    }

    /// Abandons every call.
    void clear() {
        for (const Entry& entry : entries_) {
            entry.call.abandon();
        }
        entries_.clear();
    }

private:
    struct Entry {
        explicit Entry(SoapCall started) : call(std::move(started)) {}

        SoapCall call;
        std::future<Result> result; ///< its destructor waits for the thread, which uses the call
    };

    std::deque<Entry> entries_;
};

} // namespace lather
