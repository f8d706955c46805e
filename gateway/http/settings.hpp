#pragma once

#include "gateway/http/message.hpp"

namespace lather {

class Spec;

enum class HttpLogin { Basic, Digest, Ntlm, AsAsked };

/// How to reach a server: the same for every step and command.
struct HttpSettings {
    std::string user;
    std::string password;
    HttpLogin login = HttpLogin::Basic;
    std::string token; ///< for a bearer login
    std::vector<HttpHeader> headers;

    std::string ca_file;
    std::string certificate_file;
    std::string key_file;
    std::string key_password;

    std::string proxy;
    std::string proxy_user;
    std::string proxy_password;

    double connect_timeout = 30;
    double timeout = 300;
    int retries = 4;
    double retry_delay = 0.2;
    int parallel = 4; ///< how many calls a caller should keep in flight
    double rate = 0;
    bool keep_cookies = true;

    void describe(Spec& spec);
    /// Throws Error for a value that is out of range.
    void validate() const;
};

} // namespace lather
