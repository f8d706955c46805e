#pragma once

#include "engine/base/descriptor.hpp"
#include "gateway/soap/envelope.hpp"
#include "gateway/soap/fault.hpp"
#include "wsdl/xml/document.hpp"

namespace lather {

/// A parsed envelope, or none: then every element is null.
class SoapEnvelope {
public:
    SoapEnvelope() = default;
    /// Throws Error unless the document is a SOAP 1.1 or 1.2 envelope with a Body.
    explicit SoapEnvelope(xml::Document document);

    SoapVersion version() const;
    xml::Element root() const { return body_.parent(); }
    xml::Element header() const;
    xml::Element body() const { return body_; }
    /// Throws SoapFault if the body holds one.
    void check_for_fault() const;
    xml::Document release() && { return std::move(document_); }

private:
    xml::Document document_;
    xml::Element body_;
};

/// A reply that is no fault.
struct SoapReply {
    /// With MTOM attachments put in their places as base64. None for a one-way operation, or if `spool` is open.
    SoapEnvelope envelope;

    /// A reply past SoapRequest::spool_above, as it came.
    Descriptor spool;
    std::uint64_t spool_size = 0;
    std::string charset; ///< as the HTTP header says, or empty
};

/// Parses an HTTP body: plain XML, or MIME parts around it. It does not look for a fault.
SoapEnvelope parse_reply(std::string body, std::string_view content_type);

} // namespace lather
