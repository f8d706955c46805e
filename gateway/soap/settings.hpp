#pragma once

#include "gateway/http/settings.hpp"

namespace lather {

/// A WS-Security header. Servers differ in which parts they demand and which they reject, so each is a switch.
struct WsSecurity {
    std::string user; ///< empty for no UsernameToken
    std::string password;
    bool digest = false;
    bool nonce = false;
    bool timestamp = false;

    void describe(Spec& spec);
};

/// How to reach a SOAP service: the same for every step and command.
struct SoapSettings {
    HttpSettings http;
    WsSecurity security;
    bool addressing = false;

    void describe(Spec& spec);
};

} // namespace lather
