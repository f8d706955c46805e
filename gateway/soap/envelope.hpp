#pragma once

#include "gateway/soap/settings.hpp"

namespace lather {

enum class SoapVersion { Soap11, Soap12 };

struct SoapRequest {
    std::string url;
    SoapVersion version = SoapVersion::Soap11;
    std::string action;
    /// The XML inside Header and inside Body. The prefixes soap, xsi and xsd are declared for both.
    std::string header;
    std::string body;
    /// Whether sending it twice does no harm, so that it may be retried.
    bool safe = false;
    /// If not 0, a reply longer than this many bytes goes to a file instead of being parsed: see SoapReply.
    std::size_t spool_above = 0;
};

enum class Passwords { Sent, Masked };

/// The whole envelope in UTF-8, with the WS-Security and WS-Addressing headers that the settings ask for.
std::string build_envelope(const SoapRequest& request, const SoapSettings& settings,
                           Passwords passwords = Passwords::Sent);

/// The version, header and body of an envelope that a user wrote, in any charset. Throws Error if it is none.
SoapRequest parse_envelope(std::string bytes);

} // namespace lather
