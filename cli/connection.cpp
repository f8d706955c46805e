#include "cli/connection.hpp"

#include "cli/secret.hpp"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>
#include <limits>

namespace lather {
namespace {

int narrowed(std::int64_t number) {
    return static_cast<int>(std::clamp<std::int64_t>(number, -1, std::numeric_limits<int>::max()));
}

} // namespace

void ConnectionArguments::describe(Arguments& arguments) {
    HttpSettings& http = given_.http;
    arguments.optional("-u,--user", http.user, "Log in as this user. The password is LATHER_PASSWORD, or is asked for");
    arguments.choice("--login", login_, {"basic", "digest", "ntlm", "bearer"},
                     "How to log in. A bearer token is LATHER_TOKEN, or is asked for");
    arguments.optional("--http-header", headers_, "An HTTP header for every call, as 'Name: value'");
    arguments.optional("--ca-file", http.ca_file, "Trust the certificate authorities of this PEM file");
    arguments.optional("--certificate", http.certificate_file, "A client certificate: PEM, .p12 or .pfx");
    arguments.optional("--key", http.key_file, "Its private key. The key's password is LATHER_KEY_PASSWORD");
    arguments.optional("--proxy", http.proxy, "A proxy's URL, instead of http_proxy and https_proxy");
    arguments.optional("--proxy-user", http.proxy_user, "The proxy's user. The password is LATHER_PROXY_PASSWORD");
    arguments.optional("--connect-timeout", http.connect_timeout, "Seconds to wait for a connection");
    arguments.optional("--timeout", http.timeout, "Seconds to wait for a reply, and for each further 64 KB of it");
    arguments.optional("--retries", retries_, "How often a failed call is repeated, if that is safe");
    arguments.optional("--retry-delay", http.retry_delay, "Seconds before the first retry; it doubles each time");
    arguments.optional("--parallel", parallel_, "How many calls are in flight at once");
    arguments.optional("--rate", http.rate, "The most calls a second, or 0 for no limit");

    WsSecurity& security = given_.security;
    arguments.optional("--ws-user", security.user, "Send a WS-Security UsernameToken, with LATHER_WS_PASSWORD");
    arguments.flag("--ws-digest", security.digest, "Send a digest of that password instead of its text");
    arguments.flag("--ws-nonce", security.nonce, "Add a nonce and a creation time to the UsernameToken");
    arguments.flag("--ws-timestamp", security.timestamp, "Send a WS-Security Timestamp");
    arguments.flag("--ws-addressing", given_.addressing, "Send WS-Addressing headers");
    arguments.flag("-v,--verbose", verbose_, "Log each call and retry");
}

template <class Secret> SoapSettings ConnectionArguments::settings_with(Secret secret) const {
    const auto password_of = [&](const std::string& user, const char* variable) {
        return user.empty() ? "" : secret(variable, fmt::format("Password for {}: ", user));
    };
    SoapSettings settings = given_;
    HttpSettings& http = settings.http;
    http.retries = narrowed(retries_);
    http.parallel = narrowed(parallel_);
    http.validate();
    for (const std::string& line : headers_) {
        http.headers.push_back(parse_header(line));
    }
    if (login_ == "bearer") {
        http.token = secret("LATHER_TOKEN", "Bearer token: ");
    } else {
        http.login = login_ == "digest" ? HttpLogin::Digest : login_ == "ntlm" ? HttpLogin::Ntlm : HttpLogin::Basic;
        http.password = password_of(http.user, "LATHER_PASSWORD");
    }
    if (std::getenv("LATHER_KEY_PASSWORD")) {
        http.key_password = secret("LATHER_KEY_PASSWORD", "");
    }
    http.proxy_password = password_of(http.proxy_user, "LATHER_PROXY_PASSWORD");
    settings.security.password = password_of(settings.security.user, "LATHER_WS_PASSWORD");
    return settings;
}

SoapSettings ConnectionArguments::settings(const Cancellation& stop) const {
    return settings_with(
        [&](const char* variable, std::string_view prompt) { return read_secret(variable, prompt, stop); });
}

SoapSettings ConnectionArguments::settings_to_save() const {
    return settings_with([](const char* variable, std::string_view) { return fmt::format("${{{}}}", variable); });
}

} // namespace lather
