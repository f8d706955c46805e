#include "gateway/soap/client.hpp"

#include "engine/base/text.hpp"
#include "gateway/http/url.hpp"
#include "gateway/soap/attachments.hpp"
#include "gateway/soap/reply.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

std::vector<HttpHeader> http_headers(const SoapRequest& request) {
    if (request.action.find_first_of("\"\\") != std::string::npos) {
        throw Error(fmt::format("the SOAP action {} holds a quote or a backslash", in_quotes(request.action)));
    }
    const std::string action = '"' + request.action + '"';
    if (request.version == SoapVersion::Soap11) {
        return {{"Content-Type", "text/xml; charset=utf-8"}, {"SOAPAction", action}};
    }
    return {
        {"Content-Type", "application/soap+xml; charset=utf-8" + (request.action.empty() ? "" : "; action=" + action)}};
}

SoapReply spool(HttpResponse& response, HttpCall& call) {
    SoapReply reply{.spool = Descriptor::temporary(),
                    .charset = header_parameter(response.header("Content-Type"), "charset")};
    for (std::string piece = std::move(response.body); !piece.empty(); piece = call.read()) {
        reply.spool.write_all(piece);
        reply.spool_size += piece.size();
    }
    return reply;
}

/// A fault may come under any status. Whatever else comes under a bad one is explained by the status.
[[noreturn]] void throw_failure(const HttpResponse& response) {
    SoapEnvelope envelope;
    try {
        envelope = parse_reply(response.body, response.header("Content-Type"));
    } catch (const Error&) {
        throw HttpError(response.describe_status(), response.status);
    }
    envelope.check_for_fault();
    throw HttpError(response.describe_status(), response.status);
}

} // namespace

SoapReply SoapCall::wait() {
    for (;;) {
        HttpResponse response = call_.wait();
        const std::string_view type = response.header("Content-Type");
        if (!response.succeeded()) {
            throw_failure(response);
        }
        if (response.more && !is_multipart(type)) {
            return spool(response, call_);
        }
        for (std::string piece = call_.read(); !piece.empty(); piece = call_.read()) {
            response.body += piece;
        }
        if (response.body.empty() && (response.status != 200 || response.header("Content-Length") == "0")) {
            return {};
        }
        SoapReply reply;
        try {
            reply.envelope = parse_reply(std::move(response.body), type);
        } catch (const Error& error) {
            // Where only the closed connection ends the body, a cut one looks whole to HTTP.
            const bool may_be_cut =
                response.header("Content-Length").empty() && response.header("Transfer-Encoding").empty();
            if (may_be_cut && call_.retry(error.what())) {
                continue;
            }
            throw HttpError(fmt::format("the reply from {} ({}) is not SOAP: {}", display_url(response.url),
                                        in_quotes(type), error.what()),
                            response.status);
        }
        reply.envelope.check_for_fault();
        return reply;
    }
}

SoapCall SoapClient::start(SoapRequest request) {
    HttpRequest message{.method = "POST",
                        .url = request.url,
                        .headers = http_headers(request),
                        .body = build_envelope(request, settings_),
                        .safe = request.safe,
                        .stream_above = request.spool_above};
    const WsSecurity& security = settings_.security;
    if (security.digest || security.nonce || security.timestamp) {
        // A server refuses a nonce that it has seen, and a time stamp that has waited too long.
        message.renew_body = [this, kept = std::move(request)] { return build_envelope(kept, settings_); };
    }
    return SoapCall(http_.start(std::move(message)));
}

SoapReply SoapClient::call(SoapRequest request) {
    return start(std::move(request)).wait();
}

} // namespace lather
