#pragma once

#include <string>
#include <string_view>

namespace lather {

struct UrlParts {
    std::string scheme;
    std::string host; ///< in lower case
    std::string port; ///< the scheme's own if the URL names none
    std::string path;
};

/// Whether the text starts with http:// or https://, in any case.
bool is_web_url(std::string_view text);

/// Throws Error unless it is a well-formed http or https URL.
UrlParts parse_url(std::string_view url);

/// `reference` as seen from the document at `base`. Throws Error if either is malformed.
std::string resolve_url(std::string_view base, std::string_view reference);

/// Whether credentials meant for `trusted` may go to `other`: the same host and port, or its upgrade to https.
bool may_share_credentials(std::string_view trusted, std::string_view other);

/// For messages and logs: without the login, and without query values that look like secrets.
std::string display_url(std::string_view url);

/// With every byte but letters, digits and -._~ written as %XX.
std::string percent_encoded(std::string_view text);
std::string percent_decoded(std::string_view text);

} // namespace lather
