#pragma once

#include "wsdl/loader.hpp"
#include "wsdl/schema/source.hpp"
#include "wsdl/xml/document.hpp"

#include <map>
#include <set>
#include <vector>

namespace lather::wsdl {

inline constexpr std::string_view wsdl_namespace = "http://schemas.xmlsoap.org/wsdl/";

/// A WSDL with all that it imports and includes, each read once.
class DocumentSet {
public:
    DocumentSet(const std::string& location, Loader& loader);

    /// The wsdl:definitions elements, the first document's first.
    const std::vector<xml::Element>& definitions() const { return definitions_; }
    const std::vector<SchemaSource>& schemas() const { return schemas_; }

private:
    struct Parsed {
        std::string location;
        xml::Document document;
    };

    const Parsed& parse(const std::string& location);
    void add(xml::Element root, const std::string& base, std::string_view including_space);
    void follow(std::string_view reference, const std::string& base, std::string_view including_space);

    Loader& loader_;
    std::map<std::string, Parsed> documents_;
    std::set<std::pair<xml::Element, std::string>> added_;
    std::vector<xml::Element> definitions_;
    std::vector<SchemaSource> schemas_;
};

} // namespace lather::wsdl
