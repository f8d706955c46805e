#include "wsdl/reply/reply.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "wsdl/reply/embedded.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather::wsdl {
namespace {

using xml::Element;

constexpr std::string_view apache_namespace = "http://xml.apache.org/xml-soap";
constexpr std::size_t node_weight = 32;
constexpr std::size_t least_allowance = 256 << 20;
constexpr std::size_t most_growth = 200;

enum class Purpose { Data, Instance, Encoding, Other };

Purpose purpose_of(Element owner, std::string_view attribute) {
    const std::string_view prefix = xml::prefix_part(attribute);
    if (prefix == "xsi") {
        return Purpose::Instance;
    }
    if (prefix.empty() || prefix == "xmlns") {
        return prefix.empty() && attribute != "xmlns" ? Purpose::Data : Purpose::Other;
    }
    const std::string_view space = xml::find_namespace(owner, prefix).value_or("");
    if (space.ends_with("/XMLSchema-instance")) {
        return Purpose::Instance;
    }
    if (space == xml::soap11_encoding_namespace || space == xml::soap12_encoding_namespace) {
        return Purpose::Encoding;
    }
    const bool protocol = space == xml::soap11_namespace || space == xml::soap12_namespace ||
                          space == diffgram_namespace || space == "urn:schemas-microsoft-com:xml-msdata";
    return protocol ? Purpose::Other : Purpose::Data;
}

pugi::xml_attribute attribute_named(Element element, std::string_view local) {
    return element.find_attribute([&](pugi::xml_attribute each) { return xml::local_part(each.name()) == local; });
}

bool is_encoded(Element body) {
    const Element first = xml::first_element(body);
    const auto declares = [](Element element) { return attribute_named(element, "encodingStyle").value()[0] != 0; };
    const bool independent_value = xml::next_element(first).attribute("id") &&
                                   first.find_node([](Element each) { return each.attribute("href"); });
    return declares(body.parent()) || declares(body) || declares(first) || independent_value;
}

Element find_root(Element body, const Message* message, bool encoded) {
    const Element first = xml::first_element(body);
    if (!message && first) {
        return encoded || !xml::next_element(first) ? first : body;
    }
    std::string expected = "a value";
    if (message && !message->wrapper.empty()) {
        expected = in_quotes(message->wrapper.local);
        if (const Element wrapper = xml::child(body, message->wrapper.local)) {
            return wrapper;
        }
        // The name of an RPC reply is only a convention.
        if (message->rpc && xml::local_name(first).ends_with("Response")) {
            return first;
        }
    } else if (message) {
        if (message->body.members.empty()) {
            return body;
        }
        expected = in_quotes(message->body.members[0].name.local);
        if (xml::child(body, message->body.members[0].name.local)) {
            return body;
        }
    }
    throw Error(fmt::format("the reply lacks {}: its Body holds {}", expected,
                            first ? in_quotes(xml::local_name(first)) : "nothing"));
}

} // namespace

Reply::Reply(xml::Document document, const Expectation& expectation) : document_(std::move(document)) {
    const Element body = xml::child(document_.root(), "Body");
    header_ = xml::child(document_.root(), "Header");
    encoded_ = (expectation.message && expectation.message->encoded) || is_encoded(body);
    root_ = find_root(body, expectation.message, encoded_);
    if (encoded_) {
        if (!expectation.types || !expectation.types->find_type({std::string(apache_namespace), "Map"})) {
            flatten_maps(body);
        }
        allowance_ = least_allowance + most_growth * index_targets(document_.root());
    }
    for (const Path& path : expectation.unwrap) {
        std::vector<std::string_view> names;
        if (xml::first_element(root_)) {
            unwrap_below(root_, path, names);
        } else if (path.to_string() == xml::local_name(root_)) {
            unwrap(root_);
        }
    }
}

void Reply::unwrap_below(Element parent, const Path& path, std::vector<std::string_view>& names) {
    if (names.size() == xml::most_depth) {
        return;
    }
    for (const Element child : xml::Elements(parent)) {
        names.push_back(xml::local_name(child));
        const Element value = follow(child);
        if (xml::first_element(value)) {
            unwrap_below(value, path, names);
        } else if (names.size() >= path.steps.size() &&
                   std::equal(path.steps.rbegin(), path.steps.rend(), names.rbegin(),
                              [](const Path::Step& step, std::string_view name) { return step.name == name; })) {
            within(path.to_string(), [&] { unwrap(value); });
        }
        names.pop_back();
    }
}

/// PHP and Axis send an associative array as a list of keys and values. It reads better as a structure.
void Reply::flatten_maps(Element element) {
    const std::string_view type = marks(element).type;
    const bool is_map =
        xml::local_part(type) == "Map" && xml::find_namespace(element, xml::prefix_part(type)) == apache_namespace;
    for (Element child = xml::first_element(element); child; child = xml::next_element(child)) {
        if (Element value = xml::child(child, "value"); is_map && value) {
            name_freely(value, xml::text_of(xml::child(child, "key")));
            element.insert_move_before(value, child);
            element.remove_child(std::exchange(child, value));
        }
        flatten_maps(child);
    }
}

std::size_t Reply::index_targets(Element element) {
    std::size_t weight = node_weight + std::string_view(element.value()).size();
    for (const pugi::xml_node child : element.children()) {
        weight += index_targets(child);
    }
    if (const pugi::xml_attribute id = attribute_named(element, "id")) {
        targets_[id.value()] = {element, weight};
    }
    return weight;
}

Element Reply::follow_reference(Element element) const {
    std::string_view id = element.attribute("href").value();
    if (!id.starts_with('#')) {
        const pugi::xml_attribute reference = attribute_named(element, "ref");
        if (!reference || purpose_of(element, reference.name()) != Purpose::Encoding) {
            return element;
        }
        id = reference.value();
    }
    const auto found = targets_.find(id.substr(id.starts_with('#') ? 1 : 0));
    if (found == targets_.end()) {
        throw Error(fmt::format("the reply refers to {}, which it does not hold", in_quotes(id)));
    }
    if (found->second.weight > allowance_) {
        throw Error(fmt::format("the reply's references stand for over {} times its own size", most_growth));
    }
    allowance_ -= found->second.weight;
    return found->second.element;
}

Marks Reply::read_marks(Element element) const {
    Marks marks;
    for (pugi::xml_attribute each = element.first_attribute(); each; each = each.next_attribute()) {
        const std::string_view name = each.name();
        const std::string_view local = xml::local_part(name);
        const std::string_view value = each.value();
        const Purpose purpose = purpose_of(element, name);
        if (purpose == Purpose::Instance) {
            marks.nil |= (local == "nil" || local == "null") && (value == "true" || value == "1");
            marks.unwrapped |= local == unwrapped_mark;
            marks.type = local == "type" ? value : marks.type;
        } else if (purpose == Purpose::Encoding && (local == "arrayType" || local == "itemType")) {
            marks.array_type = value;
        } else if (purpose == Purpose::Data) {
            marks.has_data |= is_data(element, each);
        }
    }
    return marks;
}

bool Reply::is_data(Element owner, pugi::xml_attribute attribute) const {
    const std::string_view name = attribute.name();
    return purpose_of(owner, name) == Purpose::Data && !(encoded_ && name == "id");
}

bool Reply::is_data(Element element) {
    const std::string_view local = xml::local_name(element);
    if (local == "schema") {
        return xml::namespace_of(element) != xml::schema_namespace;
    }
    if (local == "before" || local == "errors") {
        return xml::namespace_of(element) != diffgram_namespace;
    }
    return local != "result" || xml::namespace_of(element) != "http://www.w3.org/2003/05/soap-rpc";
}

} // namespace lather::wsdl
