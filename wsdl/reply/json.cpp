#include "wsdl/reply/json.hpp"

#include "engine/base/error.hpp"
#include "engine/io/json_text.hpp"
#include "engine/value/iso.hpp"
#include "wsdl/schema/builtin.hpp"
#include "wsdl/schema/source.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather::wsdl {
namespace {

using xml::Element;

class JsonWriter {
public:
    JsonWriter(std::string& json, const Reply& reply, const Types* types) : json_(json), reply_(reply), types_(types) {}

    void write(Element element, const Content* content) {
        if (std::ranges::find(trail_, element) != trail_.end()) {
            json_ += R"({"$ref":)";
            append_json_string(json_, element.attribute("id").value());
            json_ += '}';
            return;
        }
        if (trail_.size() == xml::most_depth) {
            throw ValueError(fmt::format("the reply's values nest more than {} deep", xml::most_depth));
        }
        const Marks marks = reply_.marks(element);
        if (!marks.type.empty() && !(content && content->is_simple())) {
            const xml::Name name = referenced_name(element, marks.type);
            const Content* const named = types_ ? types_->find_type(name) : builtin_content(name.local);
            content = named && !(content && content->array) ? named : content;
        }
        content = content ? content : &any_content();
        trail_.push_back(element);
        if (marks.nil && !marks.has_data) {
            json_ += "null";
        } else if (content->array || !marks.array_type.empty()) {
            std::vector<Element> items;
            for (const Element item : xml::Elements(element)) {
                items.push_back(item);
            }
            write_list(items, content->array ? content->members[0].content : nullptr);
        } else if (marks.has_data || xml::first_element(element) || !content->members.empty()) {
            write_object(element, *content);
        } else {
            write_scalar(xml::text_of(element), content);
        }
        trail_.pop_back();
    }

private:
    void write_scalar(std::string_view text, const Content* content) {
        const Type type = content && content->text ? content->text->type : Type::String;
        const std::string_view bare = trimmed(text);
        if (type != Type::String && bare.empty()) {
            json_ += "null";
        } else if (type == Type::Boolean) {
            json_ += iso::parse_boolean(bare) ? "true" : "false";
        } else if (const std::optional<Decimal> number = is_numeric(type) ? Decimal::parse(bare) : std::nullopt) {
            number->append_to(json_);
        } else {
            append_json_string(json_, text);
        }
    }

    void write_list(const std::vector<Element>& items, const Content* content) {
        json_ += '[';
        for (const Element& item : items) {
            json_ += &item == items.data() ? "" : ",";
            write(reply_.follow(item), content);
        }
        json_ += ']';
    }

    void write_key(std::string_view key) {
        json_ += json_.back() == '{' ? "" : ",";
        append_json_string(json_, key);
        json_ += ':';
    }

    void write_object(Element element, const Content& content) {
        std::vector<std::string_view> names;
        std::map<std::string_view, std::vector<Element>> children;
        for (const Element child : xml::Elements(element)) {
            if (Reply::is_data(child)) {
                std::vector<Element>& named = children[xml::local_name(child)];
                if (named.empty()) {
                    names.push_back(xml::local_name(child));
                }
                named.push_back(child);
            }
        }
        json_ += '{';
        for (const pugi::xml_attribute each : element.attributes()) {
            if (const std::string_view local = xml::local_part(each.name()); reply_.is_data(element, each)) {
                const Member* const member = content.find(local, true);
                write_key(children.contains(local) ? "@" + std::string(local) : std::string(local));
                write_scalar(each.value(), member ? member->content : nullptr);
            }
        }
        for (const std::string_view name : names) {
            const Member* const member = content.find(name, false);
            const std::vector<Element>& named = children[name];
            write_key(name);
            if (named.size() > 1 || (member && member->repeated)) {
                write_list(named, member ? member->content : nullptr);
            } else {
                write(reply_.follow(named[0]), member ? member->content : nullptr);
            }
        }
        if (const std::string text = xml::text_of(element); !trimmed(text).empty()) {
            write_key("#text");
            write_scalar(text, &content);
        }
        json_ += '}';
    }

    std::string& json_;
    const Reply& reply_;
    const Types* types_;
    std::vector<Element> trail_;
};

} // namespace

void append_json(std::string& json, const Reply& reply, const Types* types, Element element, const Content* content) {
    JsonWriter(json, reply, types).write(element, content);
}

} // namespace lather::wsdl
