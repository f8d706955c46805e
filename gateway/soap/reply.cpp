#include "gateway/soap/reply.hpp"

#include "engine/base/text.hpp"
#include "gateway/soap/attachments.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

/// The values in a fault's detail, as "name: value", leaving out those that repeat the fault's text.
void list_details(xml::Element element, std::string_view known, std::vector<std::string>& details) {
    const auto add = [&](std::string_view name, std::string_view value) {
        if (!trimmed(value).empty() && known.find(trimmed(value)) == std::string_view::npos) {
            details.push_back(fmt::format("{}: {}", name, trimmed(value)));
        }
    };
    add(xml::local_name(element), xml::text_of(element));
    for (const pugi::xml_attribute attribute : element.attributes()) {
        if (std::string_view(attribute.name()).find(':') == std::string_view::npos &&
            !xml::declares_namespace(attribute)) {
            add(attribute.name(), attribute.value());
        }
    }
    for (const xml::Element child : xml::Elements(element)) {
        list_details(child, known, details);
    }
}

std::string fault_code(xml::Element fault) {
    std::vector<std::string> codes;
    const auto add = [&](xml::Element code) { codes.emplace_back(xml::local_part(trimmed(xml::text_of(code)))); };
    if (const xml::Element code = xml::child(fault, "faultcode")) {
        add(code);
    }
    for (xml::Element code = xml::child(fault, "Code"); code; code = xml::child(code, "Subcode")) {
        add(xml::child(code, "Value"));
    }
    return join(codes, ".");
}

xml::Element either(xml::Element first, xml::Element second) {
    return first ? first : second;
}

} // namespace

std::string one_line(std::string_view text) {
    constexpr std::size_t longest = 1000;
    std::string line;
    for (const char each : trimmed(text)) {
        const auto byte = static_cast<unsigned char>(each);
        if (line.size() >= longest && (byte & 0xC0) != 0x80) {
            return line + "...";
        }
        if (byte > ' ' && byte != 127) {
            line += each;
        } else if (!line.ends_with(' ')) {
            line += ' ';
        }
    }
    return line;
}

SoapEnvelope::SoapEnvelope(xml::Document document) : document_(std::move(document)) {
    const xml::Element root = document_.root();
    const std::string_view space = xml::namespace_of(root);
    if (xml::local_name(root) != "Envelope" || (space != xml::soap11_namespace && space != xml::soap12_namespace)) {
        throw Error(
            fmt::format("the root element is {}, not a SOAP envelope", in_quotes(xml::name_of(root).to_string())));
    }
    body_ = xml::child(root, space, "Body");
    if (!body_) {
        throw Error("the SOAP envelope has no Body");
    }
}

SoapVersion SoapEnvelope::version() const {
    return xml::namespace_of(body_) == xml::soap12_namespace ? SoapVersion::Soap12 : SoapVersion::Soap11;
}

xml::Element SoapEnvelope::header() const {
    return xml::child(root(), xml::namespace_of(body_), "Header");
}

void SoapEnvelope::check_for_fault() const {
    const xml::Element fault = xml::child(body_, xml::namespace_of(body_), "Fault");
    if (!fault) {
        return;
    }
    const std::string code = fault_code(fault);
    const std::string text(trimmed(
        xml::text_of(either(xml::child(fault, "faultstring"), xml::child(xml::child(fault, "Reason"), "Text")))));
    const xml::Element detail = either(xml::child(fault, "detail"), xml::child(fault, "Detail"));

    std::string detail_xml(trimmed(xml::text_of(detail)));
    for (const xml::Element element : xml::Elements(detail)) {
        detail_xml += xml::outer_xml(element);
    }
    std::vector<std::string> details;
    list_details(detail, text, details);
    throw SoapFault(fmt::format("SOAP fault {}: {}{}", one_line(code), one_line(text),
                                details.empty() ? "" : " (" + one_line(join(details, "; ")) + ")"),
                    code, text, std::move(detail_xml));
}

SoapEnvelope parse_reply(std::string body, std::string_view content_type) {
    if (is_multipart(content_type)) {
        return SoapEnvelope(parse_with_attachments(body, content_type));
    }
    return SoapEnvelope(xml::Document(std::move(body), header_parameter(content_type, "charset")));
}

} // namespace lather
