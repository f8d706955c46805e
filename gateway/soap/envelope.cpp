#include "gateway/soap/envelope.hpp"

#include "gateway/soap/reply.hpp"
#include "gateway/soap/ws_headers.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

std::string inner_xml(xml::Element parent) {
    std::string text;
    for (const xml::Element element : xml::Elements(parent)) {
        text += xml::outer_xml(element);
    }
    return text;
}

} // namespace

std::string build_envelope(const SoapRequest& request, const SoapSettings& settings, Passwords passwords) {
    std::string header = security_header(settings.security, passwords);
    if (settings.addressing) {
        header += addressing_headers(request.action, request.url);
    }
    header += request.header;
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>)"
                       "\n"
                       R"(<soap:Envelope xmlns:soap="{}" xmlns:xsi="{}" xmlns:xsd="{}">)"
                       "{}<soap:Body>{}</soap:Body></soap:Envelope>",
                       request.version == SoapVersion::Soap11 ? xml::soap11_namespace : xml::soap12_namespace,
                       xml::instance_namespace, xml::schema_namespace,
                       header.empty() ? "" : "<soap:Header>" + header + "</soap:Header>", request.body);
}

SoapRequest parse_envelope(std::string bytes) {
    const SoapEnvelope envelope(xml::Document(std::move(bytes)));
    return {.version = envelope.version(), .header = inner_xml(envelope.header()), .body = inner_xml(envelope.body())};
}

} // namespace lather
