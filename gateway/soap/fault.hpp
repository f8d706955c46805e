#pragma once

#include "engine/base/error.hpp"

namespace lather {

/// The service answered with a SOAP fault, under whatever HTTP status. The message holds all three parts.
class SoapFault : public Error {
public:
    SoapFault(std::string_view message, std::string fault_code, std::string fault_text, std::string detail_xml)
        : Error(std::string(message)), code(std::move(fault_code)), text(std::move(fault_text)),
          detail(std::move(detail_xml)) {}

    std::string code; ///< without prefixes; SOAP 1.2's subcodes follow after dots, as in "Sender.BadId"
    std::string text;
    std::string detail; ///< what the detail element holds: XML that stands alone, or text
};

/// A service's words for a message: on one line, unable to steer a terminal, and not a whole stack trace.
std::string one_line(std::string_view text);

} // namespace lather
