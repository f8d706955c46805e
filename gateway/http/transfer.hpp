#pragma once

#include "gateway/http/settings.hpp"

#include <array>
#include <chrono>
#include <curl/curl.h>
#include <memory>

namespace lather {

using Clock = std::chrono::steady_clock;

inline Clock::duration seconds(double count) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(count));
}

/// Throws Error for a method or header that would break out of its line.
void check_request(const HttpRequest& request, const HttpSettings& settings);

/// One attempt at one request, on libcurl. Only the client's thread touches it.
class Transfer {
public:
    /// Takes a piece of a streamed body, or gives false if the reader is still busy with the last one.
    using Offer = std::function<bool(HttpResponse&)>;

    /// Why there is no answer.
    struct Failure {
        std::string cause;
        bool transient = false; ///< another attempt may succeed
    };

    /// Starts at once. The request and the settings outlive it.
    Transfer(CURLM* multi, CURLSH* cookies, const HttpRequest& request, const HttpSettings& settings, Offer offer);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer();

    const CURL* handle() const { return handle_.get(); }
    /// Goes on with a streamed body, if its reader has caught up.
    void resume();
    /// When it counts as stalled.
    Clock::time_point deadline() const { return paused_ ? Clock::time_point::max() : deadline_; }

    /// Whether the server may have seen the request.
    bool sent() const { return sent_; }
    /// Whether a piece of the body has gone to the reader.
    bool streaming() const { return streaming_; }
    /// What the server's Retry-After asks for, in seconds, or 0.
    double retry_after() const;
    Failure failure(CURLcode code) const;
    HttpResponse take_response();

private:
    template <class Value> void set(CURLoption option, Value value) { curl_easy_setopt(handle_.get(), option, value); }
    void set_text(CURLoption option, const std::string& text);
    void set_message();
    void set_route();
    void set_credentials(CURLSH* cookies);
    void set_callbacks();
    void add_header(const HttpHeader& header);

    bool may_send();
    void receive_header(std::string_view line);
    std::size_t receive_body(std::string_view bytes);
    void note_progress(std::int64_t bytes);
    bool pass_piece_on();

    CURLM* multi_;
    const HttpRequest& request_;
    const HttpSettings& settings_;
    Offer offer_;
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
    std::array<char, CURL_ERROR_SIZE> error_{};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};

    HttpResponse response_;
    Failure refusal_; ///< why a callback ended the transfer
    Clock::time_point started_ = Clock::now();
    Clock::time_point deadline_;
    std::int64_t progress_ = 0;
    bool sent_ = false;
    bool unanswered_ = false;
    bool streaming_ = false;
    bool paused_ = false;
};

} // namespace lather
