#include "wsdl/definitions.hpp"

#include "engine/base/error.hpp"
#include "wsdl/document_set.hpp"
#include "wsdl/schema/builtin.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather::wsdl {
namespace {

using xml::Element;

constexpr std::string_view soap11_binding = "http://schemas.xmlsoap.org/wsdl/soap/";
constexpr std::string_view soap12_binding = "http://schemas.xmlsoap.org/wsdl/soap12/";

std::string name_of(Element element) {
    return std::string(trimmed(element.attribute("name").value()));
}

std::vector<Element> children(Element parent, std::string_view local) {
    std::vector<Element> found;
    for (const Element each : xml::Elements(parent)) {
        if (xml::local_name(each) == local) {
            found.push_back(each);
        }
    }
    return found;
}

std::vector<std::string> words_of(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char each) { return each < ' '; }, ' ');
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

/// Overloaded operations are told apart by the names of their inputs.
Element abstract_operation(Element port_type, Element bound) {
    Element found;
    const std::string name = name_of(bound);
    for (const Element each : xml::Elements(port_type)) {
        if (name_of(each) == name &&
            (!found || name_of(xml::child(each, "input")) == name_of(xml::child(bound, "input")))) {
            found = each;
        }
    }
    return found;
}

} // namespace

class Definitions::Reader {
public:
    Reader(Definitions& definitions, const DocumentSet& documents) : definitions_(definitions) {
        for (const Element root : documents.definitions()) {
            for (const Element each : xml::Elements(root)) {
                const std::string_view kind = xml::local_name(each);
                named_[kind].emplace(xml::Name{root.attribute("targetNamespace").value(), name_of(each)}, each);
                if (kind == "service") {
                    services_.push_back(each);
                }
            }
        }
    }

    void read() {
        for (const Element service : services_) {
            for (const Element port : children(service, "port")) {
                const Element address = xml::child(port, "address");
                read_binding(find("binding", port, "binding"),
                             {.service = name_of(service),
                              .port = name_of(port),
                              .address = std::string(trimmed(address.attribute("location").value()))});
            }
        }
        for (const auto& [name, binding] : named_["binding"]) {
            if (!bindings_read_.contains(binding)) {
                read_binding(binding, {.port = name.local});
            }
        }
    }

private:
    /// What an attribute of `user` refers to. Null, with a warning, if that is not defined.
    Element find(std::string_view kind, Element user, const char* attribute) {
        const xml::Name name = referenced_name(user, user.attribute(attribute).value());
        const Element* const found = find_named(named_[kind], name);
        if (!found && !name.empty()) {
            warn_undefined(kind, name);
        }
        return found ? *found : Element();
    }

    void warn_undefined(std::string_view kind, const xml::Name& name) {
        std::string warning = fmt::format("the {} {} is not defined", kind, name.to_string());
        if (std::ranges::find(definitions_.warnings_, warning) == definitions_.warnings_.end()) {
            definitions_.warnings_.push_back(std::move(warning));
        }
    }

    void read_binding(Element binding, const Operation& port) {
        bindings_read_.insert(binding);
        const Element soap = xml::child(binding, "binding");
        const std::string_view space = xml::namespace_of(soap);
        if (space != soap11_binding && space != soap12_binding) {
            return;
        }
        const Element port_type = find("portType", binding, "type");
        for (const Element bound : children(binding, "operation")) {
            const Element abstract = abstract_operation(port_type, bound);
            if (!abstract) {
                warn_undefined("operation", {"", name_of(bound)});
                continue;
            }
            const Element details = xml::child(bound, "operation");
            const std::string_view style = details.attribute("style").as_string(soap.attribute("style").value());
            Operation& operation = definitions_.operations_.emplace_back(port);
            operation.name = name_of(bound);
            operation.documentation = join(words_of(xml::text_of(xml::child(abstract, "documentation"))), " ");
            operation.action = details.attribute("soapAction").value();
            operation.soap12 = space == soap12_binding;
            const Element input = xml::child(abstract, "input");
            for (const pugi::xml_attribute each : input.attributes()) {
                if (xml::local_part(each.name()) == "Action") {
                    operation.addressing_action = each.value();
                }
            }
            const bool rpc = style == "rpc";
            operation.input = read_message(input, xml::child(bound, "input"), rpc ? operation.name : "");
            if (const Element output = xml::child(abstract, "output")) {
                operation.output =
                    read_message(output, xml::child(bound, "output"), rpc ? operation.name + "Response" : "");
            }
        }
    }

    Message read_message(Element abstract, Element bound, const std::string& rpc_wrapper) {
        const Element parts = find("message", abstract, "message");
        const Element body = xml::descendant(bound, "body"); // It may lie within a MIME binding.
        Message message{.rpc = !rpc_wrapper.empty(),
                        .encoded = std::string_view(body.attribute("use").value()) == "encoded"};
        std::vector<Element> in_body = children(parts, "part");
        for (const Element header : children(bound, "header")) {
            for (const Element part : children(find("message", header, "message"), "part")) {
                if (name_of(part) == header.attribute("part").value()) {
                    message.headers.members.push_back(member_of(part, header.attribute("namespace").value()));
                    message.headers.members.back().required = false;
                    std::erase(in_body, part);
                }
            }
        }
        if (const pugi::xml_attribute listed = body.attribute("parts")) {
            const std::vector<std::string> names = words_of(listed.value());
            std::erase_if(in_body, [&](Element part) { return std::ranges::count(names, name_of(part)) == 0; });
        }
        for (const Element part : in_body) {
            message.body.members.push_back(member_of(part, ""));
            message.body.members.back().nillable |= message.encoded;
        }
        if (message.rpc) {
            const char* const target = parts.parent().attribute("targetNamespace").value();
            message.wrapper = {body.attribute("namespace").as_string(target), rpc_wrapper};
        } else if (in_body.size() == 1 && !message.body.members[0].content->text) {
            const Member only = message.body.members[0];
            message.wrapper = only.name;
            message.body = *only.content;
        }
        return message;
    }

    Member member_of(Element part, std::string space) {
        const Types& types = *definitions_.types_;
        Member member;
        if (const pugi::xml_attribute element = part.attribute("element")) {
            const xml::Name name = referenced_name(part, element.value());
            const Member* const found = types.find_element(name);
            member = found ? *found : Member{name};
            if (!found) {
                warn_undefined("element", name);
            }
        } else {
            const xml::Name type = referenced_name(part, part.attribute("type").value());
            member = {{std::move(space), name_of(part)}, types.find_type(type)};
            if (!member.content) {
                warn_undefined("type", type);
            }
        }
        member.content = member.content ? member.content : &any_content();
        member.required = true;
        return member;
    }

    Definitions& definitions_;
    std::map<std::string_view, std::map<xml::Name, Element>> named_; ///< by kind
    std::vector<Element> services_;
    std::set<Element> bindings_read_;
};

Definitions::Definitions(const std::string& location, Loader& loader) {
    const DocumentSet documents(location, loader);
    types_ = std::make_unique<Types>(documents.schemas());
    warnings_ = types_->warnings();
    Reader(*this, documents).read();
    if (operations_.empty()) {
        throw Error("the WSDL binds no operation to SOAP" + (warnings_.empty() ? "" : ": " + warnings_.back()));
    }
}

const Operation& Definitions::operation(std::string_view name, std::string_view port) const {
    std::vector<std::string> names;
    std::vector<std::string> ports;
    for (const Operation& each : operations_) {
        if (port.empty() || each.port == port) {
            if (each.name == name) {
                return each;
            }
            if (std::ranges::find(names, each.name) == names.end()) {
                names.push_back(each.name);
            }
        } else if (ports.empty() || ports.back() != each.port) {
            ports.push_back(each.port);
        }
    }
    if (names.empty()) {
        throw Error(fmt::format("the WSDL has no SOAP port {}{}", in_quotes(port), suggest_names(port, ports)));
    }
    throw Error(fmt::format("the WSDL has no operation {}{}", in_quotes(name), suggest_names(name, names)));
}

} // namespace lather::wsdl
