#include "gateway/http/settings.hpp"

#include "engine/step/spec.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

void require_between(std::string_view name, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
        throw Error(fmt::format("{} must be between {} and {}, not {}", name, least, most, value));
    }
}

} // namespace

void HttpSettings::describe(Spec& spec) {
    spec.expanded("user", user, "The user to log in as.");
    spec.secret("password", password, "The user's password.");
    spec.choice("login", login,
                {{"basic", HttpLogin::Basic},
                 {"digest", HttpLogin::Digest},
                 {"ntlm", HttpLogin::Ntlm},
                 {"as-asked", HttpLogin::AsAsked}},
                "How the user logs in. as-asked waits for the server to name one of the other three.");
    spec.secret("token", token, "A bearer token, instead of a user.");
    spec.list("http_headers/header", headers, "HTTP headers to send with every call.", [&](HttpHeader& header) {
        spec.expanded("name", header.name, "The header's name.");
        spec.secret("value", header.value, "Its value.");
    });
    spec.location("ca_file", ca_file, "A PEM file of the certificate authorities to trust, instead of the system's.");
    spec.location("certificate_file", certificate_file, "A client certificate: PEM, or PKCS #12 as .p12 or .pfx.");
    spec.location("key_file", key_file, "The certificate's private key, if it is in a file of its own.");
    spec.secret("key_password", key_password, "The password of that key.");
    spec.location("proxy", proxy, "A proxy's URL. Empty follows http_proxy, https_proxy and no_proxy.");
    spec.expanded("proxy_user", proxy_user, "The user to log in to the proxy as.");
    spec.secret("proxy_password", proxy_password, "That user's password.");
    spec.number("connect_timeout", connect_timeout, "Seconds to wait for a connection.");
    spec.number("timeout", timeout, "Seconds to wait for a reply, and for each further 64 KB of it.");
    spec.integer("retries", retries, "How often a failed call is repeated, if that is safe.");
    spec.number("retry_delay", retry_delay, "Seconds before the first retry. Each later one waits twice as long.");
    spec.integer("parallel", parallel, "How many calls are in flight at once.");
    spec.number("rate", rate, "The most calls a second, or 0 for no limit.");
}

void HttpSettings::validate() const {
    constexpr double day = 86'400;
    require_between("the connection time-out", connect_timeout, 0.001, day);
    require_between("the time-out", timeout, 0.001, day);
    require_between("the number of retries", retries, 0, 1000);
    require_between("the retry delay", retry_delay, 0, day);
    require_between("the number of parallel calls", parallel, 1, 256);
    if (rate != 0) {
        require_between("the rate", rate, 0.0001, 1e6);
    }
}

} // namespace lather
