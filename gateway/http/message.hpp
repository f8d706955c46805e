#pragma once

#include "engine/base/error.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lather {

struct HttpHeader {
    std::string name;
    std::string value;
};

/// The value of the first header of this name, in any case. Empty if there is none.
std::string_view find_header(const std::vector<HttpHeader>& headers, std::string_view name);

struct HttpRequest {
    std::string method = "GET";
    std::string url;
    std::vector<HttpHeader> headers;
    std::string body;
    /// If set, it makes the body anew for each attempt, as a nonce or a time stamp needs. It runs on another thread.
    std::function<std::string()> renew_body;
    /// Whether sending it twice does no harm, so that it may be retried.
    bool safe = false;
    /// Sends none of the settings' login, headers, certificate or cookies: see may_share_credentials.
    bool anonymous = false;
    /// If not 0, a body longer than this many bytes comes in pieces: see HttpCall::read.
    std::size_t stream_above = 0;
};

struct HttpResponse {
    int status = 0;
    std::string url; ///< after redirects
    std::vector<HttpHeader> headers;
    std::string body;  ///< decompressed
    bool more = false; ///< `body` is only the first piece
    std::int64_t milliseconds = 0;

    std::string_view header(std::string_view name) const { return find_header(headers, name); }
    bool succeeded() const { return status >= 200 && status < 300; }
    /// For a message: the URL, the status, and what the server said about it.
    std::string describe_status() const;
};

/// A call got no usable answer.
class HttpError : public Error {
public:
    explicit HttpError(std::string message, int http_status = 0) : Error(std::move(message)), status(http_status) {}

    int status; ///< 0 if there was no answer
};

/// A parameter of a header's value, such as the charset of a Content-Type, unquoted. Empty if there is none.
std::string header_parameter(std::string_view value, std::string_view name);

/// "Name: value" as its two parts. Throws Error if there is no colon.
HttpHeader parse_header(std::string_view line);

} // namespace lather
