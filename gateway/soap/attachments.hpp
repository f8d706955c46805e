#pragma once

#include "wsdl/xml/document.hpp"

namespace lather {

bool is_multipart(std::string_view content_type);

/// The root part of an MTOM or SOAP with Attachments message, with each attachment put in its place as base64.
/// Throws Error if the message is cut short or lacks an attachment.
xml::Document parse_with_attachments(std::string_view body, std::string_view content_type);

} // namespace lather
