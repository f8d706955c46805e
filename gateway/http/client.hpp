// The one HTTP client. A thread of its own drives libcurl, so calls get on while the caller works.
// To keep several calls in flight and their order too, hold them in a deque and wait for the oldest.
#pragma once

#include "gateway/http/settings.hpp"

#include <memory>

namespace lather {

class Cancellation;
class Log;
class HttpCall;

/// Keeps connections alive and cookies between calls. Safe on any thread. It outlives its calls.
class HttpClient {
public:
    HttpClient(HttpSettings settings, const Cancellation& cancellation, const Log& log);
    HttpClient(const HttpClient&) = delete;
    HttpClient& operator=(const HttpClient&) = delete;
    ~HttpClient();

    const HttpSettings& settings() const;

    /// Returns at once. Throws Error for a malformed URL or header.
    HttpCall start(HttpRequest request);
    HttpResponse send(HttpRequest request);

private:
    friend class HttpCall;
    class Loop;
    struct Exchange;

    std::unique_ptr<Loop> loop_;
};

/// A call in flight, with its redirects and retries. Destroying it abandons the call.
/// Waiting throws Cancelled when the run stops, and HttpError once the retries are used up.
class HttpCall {
public:
    HttpCall(HttpCall&&) noexcept = default;
    HttpCall& operator=(HttpCall&& other) noexcept;
    ~HttpCall();

    /// Whether wait() would return at once.
    bool ready() const;
    /// The answer, whatever its status. Call it once.
    HttpResponse wait();
    /// After an answer with `more`: the next piece of its body, or nothing at the end. A cut body throws.
    std::string read();
    /// For a whole answer that proves unusable: if the call is safe and has a retry left, sends it again.
    bool retry(std::string_view reason);
    /// After wait(): whether the request was sent more than once.
    bool was_retried() const;
    /// Gives a call whose answer does not matter a moment to get through, even after a stop.
    void linger(std::int64_t milliseconds) const;
    /// Ends the call, so that whoever waits for it gets an HttpError. Safe on any thread.
    void abandon() const;

private:
    friend class HttpClient;
    HttpCall(HttpClient::Loop& loop, std::shared_ptr<HttpClient::Exchange> exchange);

    HttpClient::Loop* loop_;
    std::shared_ptr<HttpClient::Exchange> exchange_;
    bool more_ = false;
};

} // namespace lather
