#include "wsdl/reply/embedded.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "wsdl/xml/document.hpp"

#include <fmt/core.h>
#include <simdjson.h>

namespace lather::wsdl {
namespace {

namespace json = simdjson::ondemand;

std::string_view without_nul(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
        throw Error(fmt::format("the JSON string {} holds a NUL character", in_quotes(text)));
    }
    return text;
}

void set_text(xml::Element element, std::string_view text) {
    element.append_child(pugi::node_pcdata).set_value(text.data(), text.size());
}

void add_json(xml::Element element, json::value value, int depth) {
    if (depth > xml::most_depth) {
        throw Error(fmt::format("the JSON nests more than {} deep", xml::most_depth));
    }
    switch (value.type()) {
    case json::json_type::object:
        for (json::field field : value.get_object()) {
            const xml::Element child = element.append_child(pugi::node_element);
            name_freely(child, without_nul(field.unescaped_key()));
            add_json(child, field.value(), depth + 1);
        }
        break;
    case json::json_type::array:
        element.append_attribute("xsi:type") = "json:Array";
        for (json::value item : value.get_array()) {
            add_json(element.append_child("item"), item, depth + 1);
        }
        break;
    case json::json_type::string:
        element.append_attribute("xsi:type") = "json:string";
        set_text(element, without_nul(value.get_string()));
        break;
    case json::json_type::number:
        // As written, since a double would lose digits.
        element.append_attribute("xsi:type") = "json:decimal";
        set_text(element, trimmed(value.raw_json_token()));
        break;
    case json::json_type::boolean:
        element.append_attribute("xsi:type") = "json:boolean";
        set_text(element, value.get_bool() ? "true" : "false");
        break;
    case json::json_type::null:
        if (trimmed(value.raw_json_token()) != "null") {
            throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
        }
        element.append_attribute("xsi:nil") = "true";
    }
}

void add_json(xml::Element host, std::string_view text) {
    try {
        json::parser parser;
        const simdjson::padded_string padded(text);
        json::document document = parser.iterate(padded);
        host.append_attribute("xmlns:json") = std::string(xml::schema_namespace).c_str();
        add_json(host, document.get_value(), 0);
        if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
            throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
        }
    } catch (const simdjson::simdjson_error& error) {
        throw Error(fmt::format("malformed JSON in {}: {}", in_quotes(text), error.what()));
    }
}

} // namespace

bool looks_embedded(std::string_view text) {
    text = trimmed(text);
    return (text.starts_with('<') && text.ends_with('>')) || (text.starts_with('{') && text.ends_with('}')) ||
           (text.starts_with('[') && text.ends_with(']'));
}

void name_freely(xml::Element element, std::string_view local) {
    element.set_name((":" + std::string(local)).c_str());
}

void unwrap(xml::Element host) {
    const std::string mark = "xsi:" + std::string(unwrapped_mark);
    if (host.attribute(mark.c_str())) {
        return;
    }
    const std::string whole = xml::text_of(host);
    const std::string_view text = trimmed(whole);
    host.remove_children();
    // The leading text lies in the element itself, where only text() reaches it.
    host.text().set("");
    host.remove_attribute(xml::attribute(host, xml::instance_namespace, "type"));
    host.append_attribute(mark.c_str());
    if (text.starts_with('<')) {
        host.append_copy(xml::Document(std::string(text), "UTF-8").root());
    } else if (text.starts_with('{') || text.starts_with('[')) {
        add_json(host, text);
    } else if (!text.empty()) {
        throw Error(fmt::format("{} is neither XML nor JSON", in_quotes(text)));
    }
}

} // namespace lather::wsdl
