// The XML of the metadata service's messages. Elements are found by namespace, whatever their prefixes.
#pragma once

#include "gateway/metadata/client.hpp"
#include "gateway/soap/reply.hpp"

namespace lather::metadata {

inline constexpr std::string_view service_namespace = "http://meta.ae.pubitf.uap/IMetaWebService";

/// <name>text</name>
std::string element(std::string_view name, std::string_view text);
std::string element(std::string_view name, std::int64_t number);
/// The m:query element.
std::string to_xml(const Query& query);

/// The reply to one operation.
class Response {
public:
    /// Waits for it, and asks again while the service is busy.
    Response(SoapCall& call, std::string_view operation);
    /// Makes the call too.
    Response(Client& client, std::string_view operation, std::string_view content = {});

    /// The operation's Response element.
    xml::Element content() const { return content_; }
    /// Its one return element.
    xml::Element result() const;

private:
    void receive(SoapCall& call, std::string_view operation);

    SoapReply reply_;
    xml::Element content_;
};

// These look in the service's own namespace, and throw Error if what they need is missing or malformed.

std::vector<xml::Element> children(xml::Element parent, std::string_view name);
xml::Element required(xml::Element parent, std::string_view name, std::string_view space = service_namespace);
std::string text_at(xml::Element parent, std::string_view name, std::string_view space = service_namespace);
std::int64_t integer_at(xml::Element parent, std::string_view name, std::string_view space = service_namespace);
std::optional<std::int64_t> optional_integer_at(xml::Element parent, std::string_view name,
                                                std::string_view space = service_namespace);

std::optional<std::string> read_cell(xml::Element cell);
Element read_element(xml::Element element);
/// The children of this name, in the order of their fieldIndex.
MetaFields read_fields(xml::Element parent, std::string_view name);

} // namespace lather::metadata
