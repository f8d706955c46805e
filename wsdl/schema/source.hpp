#pragma once

#include "engine/base/text.hpp"
#include "wsdl/xml/nodes.hpp"

namespace lather::wsdl {

/// An xs:schema element.
struct SchemaSource {
    xml::Element root;
    std::string space; ///< its target namespace, or that of the schema that includes it
};

/// The name that a text such as "tns:Order" means. A prefix that is not declared counts as none.
inline xml::Name referenced_name(xml::Element element, std::string_view qualified) {
    qualified = trimmed(qualified);
    return {std::string(xml::find_namespace(element, xml::prefix_part(qualified)).value_or("")),
            std::string(xml::local_part(qualified))};
}

} // namespace lather::wsdl
