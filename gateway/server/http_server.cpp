#include "gateway/server/http_server.hpp"

#include "engine/base/descriptor.hpp"
#include "engine/base/text.hpp"

#include <array>
#include <chrono>
#include <fcntl.h>
#include <fmt/core.h>
#include <memory>
#include <microhttpd.h>
#include <netdb.h>
#include <poll.h>

namespace lather::gateway {
namespace {

constexpr unsigned idle_seconds = 120;
constexpr unsigned connection_memory = 256 << 10; ///< also bounds the size of a request's head

Descriptor listen_on(const ListenSettings& settings) {
    const std::string action = fmt::format("cannot listen on {} port {}", settings.address, settings.port);
    const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int code =
            getaddrinfo(settings.address.c_str(), std::to_string(settings.port).c_str(), &wanted, &found)) {
        throw Error(fmt::format("{}: {}", action, gai_strerror(code)));
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
    Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int on = 1;
    if (!listener || setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 || listen(listener.get(), SOMAXCONN) != 0) {
        throw system_failure(action);
    }
    return listener;
}

MHD_Result send(MHD_Connection* connection, HttpResponse response) {
    auto* const body = new std::string(std::move(response.body));
    MHD_Response* const queued = MHD_create_response_from_buffer_with_free_callback_cls(
        body->size(), body->data(), [](void* sent) { delete static_cast<std::string*>(sent); }, body);
    for (const auto& [name, value] : response.headers) {
        MHD_add_response_header(queued, name.c_str(), value.c_str());
    }
    const MHD_Result result = MHD_queue_response(connection, response.status, queued);
    MHD_destroy_response(queued);
    return result;
}

int socket_of(MHD_Connection* connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/// Many clients read no reply until they have sent all, so closing at once would give them a reset for the fault.
void discard_input(int socket) {
    constexpr int longest_pause = 500;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    std::vector<char> unread(connection_memory);
    pollfd input{socket, POLLIN, 0};
    while (std::chrono::steady_clock::now() < deadline && poll(&input, 1, longest_pause) > 0 &&
           recv(socket, unread.data(), unread.size(), MSG_DONTWAIT) > 0) {
    }
}

} // namespace

/// One request. The library calls handle() for its head, for each piece of its body, and at its end.
struct Exchange {
    RequestHead head;
    Admission admission;
    std::string body;
    std::int64_t received = 0;
    bool refused_unread = false;

    static MHD_Result handle(void* owner, MHD_Connection* connection, const char* path, const char* method,
                             const char* /*version*/, const char* piece, std::size_t* piece_size, void** kept) {
        const HttpServer& server = *static_cast<HttpServer*>(owner);
        const std::int64_t limit = server.settings_.request_megabytes << 20;
        const auto refuse_size = [&] {
            return send(connection, server.handlers_.fail(MHD_HTTP_CONTENT_TOO_LARGE,
                                                          fmt::format("the request is larger than {} MB "
                                                                      "(limits.request_megabytes)",
                                                                      limit >> 20)));
        };
        try {
            auto* exchange = static_cast<Exchange*>(*kept);
            if (!exchange) {
                *kept = exchange = new Exchange{{connection, method, path}};
                if (parse_whole_number(exchange->head.header("Content-Length")) > limit) {
                    exchange->refused_unread = true;
                    return refuse_size();
                }
                exchange->admission = server.handlers_.admit(exchange->head);
                return MHD_YES;
            }
            if (const std::size_t size = std::exchange(*piece_size, 0); size > 0) {
                exchange->received += static_cast<std::int64_t>(size);
                exchange->body.append(piece, exchange->admission.wants_body && exchange->received <= limit ? size : 0);
                // The library cannot answer in the middle of a body, so one that goes on and on is cut off.
                return exchange->received > 2 * limit ? MHD_NO : MHD_YES;
            }
            return exchange->received > limit
                       ? refuse_size()
                       : send(connection, exchange->admission.respond(std::move(exchange->body)));
        } catch (const std::exception& failure) {
            return send(connection, server.handlers_.fail(MHD_HTTP_INTERNAL_SERVER_ERROR, failure.what()));
        }
    }

    static void forget(void* /*owner*/, MHD_Connection* connection, void** kept, MHD_RequestTerminationCode reason) {
        const std::unique_ptr<Exchange> exchange(static_cast<Exchange*>(std::exchange(*kept, nullptr)));
        if (exchange && exchange->refused_unread && reason == MHD_REQUEST_TERMINATED_COMPLETED_OK) {
            discard_input(socket_of(connection));
        }
    }
};

std::string_view RequestHead::header(const char* name) const {
    const char* const value = MHD_lookup_connection_value(connection_, MHD_HEADER_KIND, name);
    return value ? value : "";
}

bool RequestHead::has_argument(std::string_view name) const {
    return MHD_lookup_connection_value_n(connection_, MHD_GET_ARGUMENT_KIND, name.data(), name.size(), nullptr,
                                         nullptr) == MHD_YES;
}

std::optional<RequestHead::Login> RequestHead::basic_login() const {
    using Text = std::unique_ptr<char, decltype(&MHD_free)>;
    char* given_password = nullptr;
    const Text name(MHD_basic_auth_get_username_password(connection_, &given_password), MHD_free);
    const Text password(given_password, MHD_free);
    return name && password ? std::optional(Login{name.get(), password.get()}) : std::nullopt;
}

std::string RequestHead::client_address() const {
    std::array<char, NI_MAXHOST> text{};
    getnameinfo(MHD_get_connection_info(connection_, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
                sizeof(sockaddr_in6), text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    return text.data();
}

bool RequestHead::client_has_gone() const {
    pollfd socket{socket_of(connection_), POLLRDHUP, 0};
    return poll(&socket, 1, 0) > 0;
}

HttpServer::HttpServer(ListenSettings settings, Handlers handlers)
    : settings_(std::move(settings)), handlers_(std::move(handlers)) {
    const bool tls = !settings_.certificate.empty();
    const Descriptor listener = listen_on(settings_);
    static std::string priorities = "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1";
    std::array<MHD_OptionItem, 4> tls_options{{{MHD_OPTION_HTTPS_MEM_CERT, 0, settings_.certificate.data()},
                                               {MHD_OPTION_HTTPS_MEM_KEY, 0, settings_.key.data()},
                                               {MHD_OPTION_HTTPS_PRIORITIES, 0, priorities.data()},
                                               {MHD_OPTION_END, 0, nullptr}}};
    const unsigned flags =
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC | (tls ? MHD_USE_TLS : 0);
    // The library closes the descriptor that it is given, so it gets a copy.
    daemon_ = MHD_start_daemon(flags, 0, nullptr, nullptr, Exchange::handle, this,                  //
                               MHD_OPTION_LISTEN_SOCKET, fcntl(listener.get(), F_DUPFD_CLOEXEC, 0), //
                               MHD_OPTION_NOTIFY_COMPLETED, Exchange::forget, nullptr,              //
                               MHD_OPTION_CONNECTION_LIMIT, unsigned(settings_.connections),        //
                               MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,                         //
                               MHD_OPTION_CONNECTION_MEMORY_LIMIT, std::size_t{connection_memory},  //
                               MHD_OPTION_ARRAY, tls ? tls_options.data() : &tls_options.back(), MHD_OPTION_END);
    if (!daemon_) {
        throw Error(tls ? "cannot start TLS: the certificate and its unencrypted key must be PEM, and belong together"
                        : "cannot start the HTTP server");
    }
}

HttpServer::~HttpServer() {
    MHD_stop_daemon(daemon_);
}

int HttpServer::port() const {
    return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
}

} // namespace lather::gateway
