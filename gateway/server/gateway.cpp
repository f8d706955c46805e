#include "gateway/server/gateway.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather::gateway {
namespace {

HttpResponse xml_response(int status, std::string xml) {
    return {.status = status, .headers = {{"Content-Type", "text/xml; charset=utf-8"}}, .body = std::move(xml)};
}

HttpResponse fault_response(int status, std::string_view code, std::string_view message) {
    HttpResponse response = xml_response(status, MetaService::fault(code, message).envelope);
    if (status == 401) {
        response.headers.push_back({"WWW-Authenticate", R"(Basic realm="Lather", charset="UTF-8")"});
    }
    return response;
}

Admission answer_with(HttpResponse response) {
    return {[response = std::move(response)](const std::string& /*body*/) { return response; }};
}

bool is_loopback(const std::string& address) {
    return address == "::1" || address == "localhost" || address.starts_with("127.");
}

GatewayConfig checked(GatewayConfig config) {
    if (!config.anonymous && Users(config.users_file).empty()) {
        throw Error(fmt::format("nobody could log in, because {} has no users: add one with `lather user add`",
                                config.users_file));
    }
    return config;
}

} // namespace

Gateway::Gateway(GatewayConfig config, const Log& log, const Cancellation& stop)
    : config_(checked(std::move(config))), scheme_(config_.listen.certificate.empty() ? "http" : "https"), log_(log),
      users_(config_.users_file), service_(config_.service, log, stop),
      server_(config_.listen, {[this](const RequestHead& head) { return admit(head); },
                               [](int status, std::string_view message) {
                                   return fault_response(status, status == 413 ? "LIMIT" : "BUSY", message);
                               }}),
      maintenance_([this] { maintain(); }) {
    if (scheme_ == "http" && !is_loopback(config_.listen.address)) {
        log_.warning("Passwords and rows cross the network in clear: set 'tls', or put a proxy with TLS in front");
    }
}

Gateway::~Gateway() {
    closing_.request();
    service_.close();
    maintenance_.join();
}

std::string Gateway::url() const {
    const std::string& address = config_.listen.address;
    const std::string host = address.find(':') == std::string::npos ? address : "[" + address + "]";
    return fmt::format("{}://{}:{}{}", scheme_, host, server_.port(), MetaService::path);
}

Admission Gateway::admit(const RequestHead& head) {
    if (head.path != MetaService::path) {
        return answer_with(fault_response(404, "NOT_FOUND", fmt::format("the service is at {}", MetaService::path)));
    }
    if (head.method != "POST") {
        // The contract is the same on every Lather, so it needs no login.
        return answer_with(head.has_argument("wsdl")
                               ? xml_response(200, MetaService::contract(fmt::format("{}://{}{}", scheme_,
                                                                                     head.header("Host"), head.path)))
                               : fault_response(400, "BAD_REQUEST", "POST a SOAP request here, or GET ?wsdl"));
    }
    // A browser would send a page's request with the login that it remembers, or from inside the firewall.
    if (!head.header("Origin").empty()) {
        return answer_with(fault_response(403, "FORBIDDEN", "web pages may not call this service"));
    }
    const auto login = head.basic_login();
    if (!login && !config_.anonymous) {
        return answer_with(fault_response(401, "FORBIDDEN", "this service needs a login (HTTP Basic)"));
    }
    // With no users, as in the demo, a client that insists on a login is as good as any other.
    const bool anonymous = !login || (config_.anonymous && users_.empty());
    auto user =
        anonymous ? std::make_shared<const Identity>(*config_.anonymous) : users_.log_in(login->name, login->password);
    if (!user) {
        log_.warning("A login failed from " + head.client_address());
        return answer_with(fault_response(401, "FORBIDDEN", "the user name or password is wrong"));
    }
    return {[this, &head, user = std::move(user)](std::string body) {
                MetaService::Reply reply =
                    service_.answer(std::move(body), header_parameter(head.header("Content-Type"), "charset"),
                                    {*user, [&] { return head.client_has_gone(); }});
                return xml_response(reply.is_fault ? 500 : 200, std::move(reply.envelope));
            },
            true};
}

void Gateway::maintain() {
    for (;;) {
        try {
            closing_.sleep(400);
            users_.reload();
            service_.maintain();
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& failure) {
            log_.error(failure.what());
        }
    }
}

} // namespace lather::gateway
