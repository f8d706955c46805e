#include "gateway/http/message.hpp"

#include "engine/base/text.hpp"
#include "gateway/http/url.hpp"

#include <fmt/core.h>

namespace lather {

std::string_view find_header(const std::vector<HttpHeader>& headers, std::string_view name) {
    for (const HttpHeader& each : headers) {
        if (same_name(each.name, name)) {
            return each.value;
        }
    }
    return {};
}

std::string HttpResponse::describe_status() const {
    std::string text = fmt::format("{} answered with HTTP status {}", display_url(url), status);
    if (status == 401) {
        const std::string_view challenge = header("WWW-Authenticate");
        text += ": the login is missing or wrong";
        if (!challenge.empty()) {
            text += fmt::format(" (the server asks for {})", in_quotes(challenge.substr(0, challenge.find(' '))));
        }
    } else if (status == 407) {
        text += ": the proxy's login is missing or wrong";
    } else if (status / 100 == 3 && !header("Location").empty()) {
        text += fmt::format(": it has moved to {}, where this request does not follow by itself",
                            in_quotes(display_url(header("Location"))));
    } else if (!trimmed(body).empty()) {
        text += ": " + in_quotes(trimmed(body));
    }
    return text;
}

std::string header_parameter(std::string_view value, std::string_view name) {
    for (std::size_t start = value.find(';'); start != std::string_view::npos; start = value.find(';')) {
        value.remove_prefix(start + 1);
        const std::size_t equals = value.find_first_of("=;");
        if (equals == std::string_view::npos || value[equals] == ';') {
            continue;
        }
        const bool wanted = same_name(trimmed(value.substr(0, equals)), name);
        value = trimmed(value.substr(equals + 1));
        const bool quoted = value.starts_with('"');
        value.remove_prefix(quoted ? 1 : 0);
        const std::string_view content = value.substr(0, value.find(quoted ? '"' : ';'));
        if (wanted) {
            return std::string(trimmed(content));
        }
        value.remove_prefix(content.size());
    }
    return {};
}

HttpHeader parse_header(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) {
        throw Error("an HTTP header must be written as 'Name: value'");
    }
    return {std::string(trimmed(line.substr(0, colon))), std::string(trimmed(line.substr(colon + 1)))};
}

} // namespace lather
