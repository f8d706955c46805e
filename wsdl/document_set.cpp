#include "wsdl/document_set.hpp"

#include "engine/base/error.hpp"
#include "wsdl/schema/builtin.hpp"

#include <fmt/core.h>

namespace lather::wsdl {
namespace {

constexpr std::size_t most_documents = 1000;

} // namespace

DocumentSet::DocumentSet(const std::string& location, Loader& loader) : loader_(loader) {
    const Parsed& first = parse(location);
    const xml::Element root = first.document.root();
    if (xml::local_name(root) == "description") {
        throw Error("this is WSDL 2.0, and Lather reads WSDL 1.1");
    }
    if (!xml::has_name(root, wsdl_namespace, "definitions")) {
        throw Error(fmt::format("this is not a WSDL: its root element is {}", in_quotes(xml::local_name(root))));
    }
    add(root, first.location, "");
}

const DocumentSet::Parsed& DocumentSet::parse(const std::string& location) {
    if (const auto found = documents_.find(location); found != documents_.end()) {
        return found->second;
    }
    if (documents_.size() == most_documents) {
        throw Error(fmt::format("the WSDL imports more than {} documents", most_documents));
    }
    LoadedDocument loaded = loader_.load(location);
    xml::Document document(std::move(loaded.bytes), loaded.charset);
    return documents_[location] = {std::move(loaded.location), std::move(document)};
}

void DocumentSet::follow(std::string_view reference, const std::string& base, std::string_view including_space) {
    reference = trimmed(reference);
    if (reference.empty() || is_standard_address(reference)) {
        return;
    }
    const Parsed* const parsed = within(fmt::format("import {}", in_quotes(reference)),
                                        [&] { return &parse(loader_.resolve(base, std::string(reference))); });
    add(parsed->document.root(), parsed->location, including_space);
}

void DocumentSet::add(xml::Element root, const std::string& base, std::string_view including_space) {
    const pugi::xml_attribute target = root.attribute("targetNamespace");
    const std::string space(target ? target.value() : including_space);
    if (!added_.emplace(root, space).second) {
        return;
    }
    if (xml::local_name(root) == "schema") {
        schemas_.push_back({root, space});
    } else if (xml::local_name(root) == "definitions") {
        definitions_.push_back(root);
    } else {
        throw Error(fmt::format("an import is neither a WSDL nor a schema: its root element is {}",
                                in_quotes(xml::local_name(root))));
    }
    for (const xml::Element child : xml::Elements(root)) {
        const std::string_view kind = xml::local_name(child);
        if (kind == "import") {
            follow(child.attribute("schemaLocation").as_string(child.attribute("location").value()), base, "");
        } else if (kind == "include" || kind == "redefine") {
            follow(child.attribute("schemaLocation").value(), base, space);
        } else if (kind == "types") {
            for (const xml::Element schema : xml::Elements(child)) {
                if (xml::local_name(schema) == "schema") {
                    add(schema, base, "");
                } else {
                    follow(schema.attribute("schemaLocation").value(), base, "");
                }
            }
        }
    }
}

} // namespace lather::wsdl
