#include "gateway/remote/session.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace lather {
namespace {

bool is_control(unsigned char byte) {
    return byte < ' ' || byte == 0x7F;
}

CurlSession& session_at(void* pointer) {
    return *static_cast<CurlSession*>(pointer);
}

} // namespace

void require_one_line(std::string_view what, std::string_view text) {
    if (std::ranges::any_of(text, is_control)) {
        throw Error(fmt::format("{} holds a line break or another control character", what));
    }
}

std::string server_url(std::string_view scheme, std::string_view host, int port) {
    host = trimmed(host);
    const auto colons = std::ranges::count(host, ':');
    if (host.empty()) {
        throw Error("no server is named");
    }
    if (colons == 1 || host.find_first_of("/\\@?#% ") != std::string_view::npos) {
        // It is not quoted, since a URL may hold a password.
        throw Error("the server must be a host's name or address alone, with no scheme, user, port or path");
    }
    if (port < 1 || port > UINT16_MAX) {
        throw Error(fmt::format("the port {} is not between 1 and {}", port, UINT16_MAX));
    }
    return colons > 0 && !host.starts_with('[') ? fmt::format("{}://[{}]:{}", scheme, host, port)
                                                : fmt::format("{}://{}:{}", scheme, host, port);
}

CurlSession::CurlSession(Cancellation cancellation) : cancellation_(std::move(cancellation)) {}

CurlSession::~CurlSession() {
    // libcurl says goodbye, and would then wait for an answer that may never come.
    for (const curl_socket_t socket : sockets_) {
        shutdown(socket, SHUT_RD);
    }
}

void CurlSession::begin(const std::string& url, long seconds) {
    constexpr long connect_seconds = 30;
    curl_easy_reset(handle());
    lists_.clear();
    grace_ = {};
    set_text(CURLOPT_URL, url);
    set(CURLOPT_PROXY, ""); // The environment's proxies are meant for HTTP.
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_CONNECTTIMEOUT, std::min(seconds, connect_seconds));
    set(CURLOPT_SERVER_RESPONSE_TIMEOUT, seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, seconds);
    receive_with([](std::string_view) {});

    for (const CURLoption data :
         {CURLOPT_XFERINFODATA, CURLOPT_HEADERDATA, CURLOPT_SOCKOPTDATA, CURLOPT_CLOSESOCKETDATA}) {
        set(data, this);
    }
    // In a few places libcurl waits by itself, and asks only this.
    set(CURLOPT_NOPROGRESS, 0L);
    set<curl_xferinfo_callback>(CURLOPT_XFERINFOFUNCTION,
                                [](void* self, auto...) { return session_at(self).gives_up() ? 1 : 0; });
    set<curl_write_callback>(CURLOPT_HEADERFUNCTION, [](char* bytes, std::size_t, std::size_t size, void* self) {
        session_at(self).note_reply({bytes, size});
        return size;
    });
    set<curl_sockopt_callback>(CURLOPT_SOCKOPTFUNCTION, [](void* self, curl_socket_t socket, curlsocktype) {
        std::erase(session_at(self).sockets_, socket);
        session_at(self).sockets_.push_back(socket);
        return CURL_SOCKOPT_OK;
    });
    set<curl_closesocket_callback>(CURLOPT_CLOSESOCKETFUNCTION, [](void* self, curl_socket_t socket) {
        std::erase(session_at(self).sockets_, socket);
        return close(socket);
    });
}

void CurlSession::set_text(CURLoption option, const std::string& text) {
    if (!text.empty()) {
        set(option, text.c_str());
    }
}

void CurlSession::set_list(CURLoption option, const std::vector<std::string>& lines) {
    curl_slist* list = nullptr;
    for (const std::string& line : lines) {
        list = curl_slist_append(list, line.c_str());
    }
    set(option, lists_.emplace_back(list, curl_slist_free_all).get());
}

void CurlSession::receive_with(std::function<void(std::string_view)> receive) {
    receive_ = std::move(receive);
    set(CURLOPT_WRITEDATA, this);
    set<curl_write_callback>(CURLOPT_WRITEFUNCTION, [](char* bytes, std::size_t, std::size_t size, void* self) {
        try {
            session_at(self).receive_({bytes, size});
            return size;
        } catch (...) {
            session_at(self).thrown_ = std::current_exception();
            return std::size_t{CURL_WRITEFUNC_ERROR};
        }
    });
}

void CurlSession::send_with(std::function<std::size_t(std::span<char>)> send) {
    send_ = std::move(send);
    grace_ = std::chrono::milliseconds(300);
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_READDATA, this);
    set<curl_read_callback>(CURLOPT_READFUNCTION, [](char* bytes, std::size_t, std::size_t size, void* self) {
        try {
            return session_at(self).send_({bytes, size});
        } catch (...) {
            session_at(self).thrown_ = std::current_exception();
            return std::size_t{CURL_READFUNC_ABORT};
        }
    });
}

/// FTP and SMTP refuse with a code from 400 up.
void CurlSession::note_reply(std::string_view line) {
    constexpr int goodbye = 221;
    if (const auto code = parse_whole_number(line.substr(0, 3)); code && *code != goodbye) {
        refusal_ = *code >= 400 ? trimmed(line) : "";
    }
}

bool CurlSession::gives_up() {
    const auto now = std::chrono::steady_clock::now();
    if (!stop_seen_ && cancellation_.requested()) {
        stop_seen_ = now;
    }
    return stop_seen_ && now - *stop_seen_ >= grace_;
}

CURLcode CurlSession::run() {
    error_.front() = '\0';
    refusal_.clear();
    thrown_ = nullptr;
    curl_multi_add_handle(multi_.get(), handle());
    curl_waitfd stop{cancellation_.descriptor(), CURL_WAIT_POLLIN, 0};
    int running = 0;
    int milliseconds = 1;
    while (curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0 && !gives_up()) {
        // libcurl 7.88 waits on no socket before it opens an FTP data connection, so a long first wait would be lost.
        int events = 0;
        curl_multi_poll(multi_.get(), &stop, stop_seen_ ? 0 : 1, milliseconds, &events);
        milliseconds = events > 0 ? 1 : std::min(2 * milliseconds, 100);
    }
    const CURLMsg* const ending = curl_multi_info_read(multi_.get(), &running);
    const CURLcode code = ending ? ending->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl_multi_remove_handle(multi_.get(), handle());
    return code;
}

void CurlSession::perform() {
    cancellation_.check();
    const CURLcode code = run();
    if (code == CURLE_OK) {
        return;
    }
    cancellation_.check();
    if (thrown_) {
        std::rethrow_exception(thrown_);
    }
    const std::string cause = error_.front() != '\0' ? error_.data() : curl_easy_strerror(code);
    throw CurlError(refusal_.empty() ? cause : fmt::format("{}; the server said {}", cause, in_quotes(refusal_)), code);
}

void CurlSession::perform_briefly() noexcept {
    constexpr long patience_milliseconds = 5000;
    set(CURLOPT_TIMEOUT_MS, patience_milliseconds);
    grace_ = std::chrono::milliseconds(900);
    run();
}

} // namespace lather
