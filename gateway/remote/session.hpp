// What mail, FTP and SFTP share: one libcurl connection, kept between requests. Private to this folder.
#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"

#include <curl/curl.h>

#include <array>
#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace lather {

/// A request that failed, with libcurl's code.
class CurlError : public Error {
public:
    CurlError(std::string message, CURLcode result) : Error(std::move(message)), code(result) {}

    CURLcode code;
};

/// Throws Error if `text` has a control character, with which it could end a command or header and start another.
void require_one_line(std::string_view what, std::string_view text);

/// "scheme://host:port". Throws Error for a host that is empty or more than a host, and for a port out of range.
std::string server_url(std::string_view scheme, std::string_view host, int port);

/// For one thread. Set a request's options after begin(), then call perform().
class CurlSession {
public:
    explicit CurlSession(Cancellation cancellation);
    CurlSession(const CurlSession&) = delete;
    CurlSession& operator=(const CurlSession&) = delete;
    ~CurlSession();

    /// Forgets the last request's options. `seconds` is how long the server may stay silent.
    void begin(const std::string& url, long seconds);
    template <class Value> void set(CURLoption option, Value value) { curl_easy_setopt(handle(), option, value); }
    /// Unless the text is empty.
    void set_text(CURLoption option, const std::string& text);
    void set_list(CURLoption option, const std::vector<std::string>& lines);
    /// What this and the next throw comes out of perform().
    void receive_with(std::function<void(std::string_view)> receive);
    /// After a stop, `send` has a moment in which to end the upload by itself.
    void send_with(std::function<std::size_t(std::span<char>)> send);

    /// Throws Cancelled, or a CurlError with the server's own words if it refused.
    void perform();
    /// For clearing up after a failure or a stop: it gives up soon, and throws nothing.
    void perform_briefly() noexcept;

    CURL* handle() const { return handle_.get(); }

private:
    CURLcode run();
    bool gives_up();
    void note_reply(std::string_view line);

    Cancellation cancellation_;
    std::chrono::milliseconds grace_{}; ///< how long the request may go on after a stop
    std::optional<std::chrono::steady_clock::time_point> stop_seen_;
    std::function<void(std::string_view)> receive_;
    std::function<std::size_t(std::span<char>)> send_;
    std::exception_ptr thrown_;
    std::string refusal_;
    std::array<char, CURL_ERROR_SIZE> error_{};
    std::vector<std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>> lists_;
    std::vector<curl_socket_t> sockets_;
    std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

} // namespace lather
