#include "wsdl/reply/survey.hpp"

#include "engine/base/error.hpp"
#include "wsdl/schema/builtin.hpp"
#include "wsdl/schema/source.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather::wsdl {
namespace {

using xml::Element;

constexpr std::size_t most_children = 2000;
constexpr std::size_t most_searched = 20'000;

Shape* child_at(Shape& parent, const Path::Step& step) {
    parent.expand();
    Shape* const element = step.attribute ? nullptr : parent.find(step.name, false);
    // An array's items answer to any name, which would make every path match.
    return element && (element != parent.items || element->name == step.name) ? element : parent.find(step.name, true);
}

bool same_text(Element left, Element right) {
    return !xml::first_element(left) && !xml::first_element(right) && xml::text_of(left) == xml::text_of(right);
}

void note_offset(Shape& shape, std::string_view text) {
    if (shape.text && shape.text->type == Type::Timestamp) {
        shape.zoned |= text.find_first_of("Z+-", text.find('T')) != std::string_view::npos;
    }
}

} // namespace

bool recurs(const Shape& shape) {
    if (!shape.declared || shape.contents.empty() || shape.contents[0]->members.empty()) {
        return false;
    }
    for (const Shape* above = shape.parent; above; above = above->parent) {
        if (std::ranges::find(above->contents, shape.contents[0]) != above->contents.end()) {
            return true;
        }
    }
    return false;
}

Survey::Survey(const Expectation& expectation) : types_(expectation.types) {
    header_->open = true;
    const Message* const message = expectation.message;
    root_->open = message == nullptr;
    if (message) {
        root_->name = message->wrapper.local;
        root_->declared = true;
        root_->adopt(message->body);
        header_->adopt(message->headers);
        root_->expand();
        // Only the place of an RPC result counts, and PHP always calls it "return".
        if (message->rpc && root_->children.size() == 1) {
            root_->add_alias("return", *root_->children[0]);
        }
    }
}

void Survey::accept(const Message& other) {
    if (root_->children.size() == 1 && other.body.members.size() == 1) {
        root_->add_alias(other.body.members[0].name.local, *root_->children[0]);
    }
}

void Survey::observe(const Reply& reply) {
    std::vector<Element> trail;
    if (!root_->declared) {
        root_->name = xml::local_name(reply.root());
    }
    observe(reply, *root_, reply.root(), trail);
    observe(reply, *header_, reply.header(), trail);
}

void Survey::observe(const Reply& reply, Shape& shape, Element element, std::vector<Element>& trail) {
    shape.seen = true;
    if (trail.size() == xml::most_depth || (reply.encoded() && std::ranges::find(trail, element) != trail.end())) {
        shape.irregular = true;
        return;
    }
    const Marks marks = reply.marks(element);
    observe_type(shape, element, marks);
    shape.expand();
    for (const pugi::xml_attribute each : element.attributes()) {
        if (const std::string_view local = xml::local_part(each.name()); reply.is_data(element, each)) {
            Shape* found = shape.find(local, true);
            if (!found && shape.children.size() < most_children) {
                found = &shape.add(local, true);
                found->adopt(string_content());
            }
            if (found) {
                found->seen = true;
                note_offset(*found, each.value());
            }
            shape.irregular |= !found;
        }
    }

    trail.push_back(element);
    std::map<const Shape*, Element> first_of;
    for (const Element child : xml::Elements(element)) {
        if (!Reply::is_data(child)) {
            observe_data_set(shape, child);
        } else if (Shape* const found = shape_for(shape, child)) {
            const Element value = reply.follow(child);
            // Salesforce sends each record's Id twice, which makes no list.
            const auto [first, is_first] = first_of.emplace(found, value);
            found->repeated = found->repeated || !(is_first || (found->declared && same_text(first->second, value)));
            observe(reply, *found, value, trail);
        }
    }
    trail.pop_back();

    note_offset(shape, element.value());
    if (!shape.text || (shape.open && marks.type.empty())) {
        if (std::string scratch; !trimmed(xml::text_of(element, scratch)).empty()) {
            shape.adopt_text({});
        }
    }
}

void Survey::observe_type(Shape& shape, Element element, const Marks& marks) const {
    if (marks.unwrapped && !std::exchange(shape.unwrapped, true)) {
        shape.make_open();
    }
    const auto type_named = [&](std::string_view qualified) {
        const xml::Name name = referenced_name(element, qualified);
        return types_                             ? types_->find_type(name)
               : is_builtin_namespace(name.space) ? builtin_content(name.local)
                                                  : nullptr;
    };
    const Content* const named = marks.type.empty() ? nullptr : type_named(marks.type);
    // A declared value keeps its type, whatever a loosely typed server says of it.
    if (named && (shape.open || (shape.polymorphic && !named->text && !named->array))) {
        shape.adopt(*named);
    } else if (!named && !marks.type.empty() && shape.open && shape.text && !xml::first_element(element)) {
        shape.adopt_text({});
    }
    shape.expand();
    if (!marks.array_type.empty() && shape.open && !shape.items) {
        shape.adopt(*builtin_content("Array"));
        shape.expand();
    }
    if (shape.items && shape.items->open && std::ranges::count(marks.array_type, '[') <= 1) {
        if (const Content* const item = type_named(marks.array_type.substr(0, marks.array_type.find('[')))) {
            shape.items->adopt(*item);
        }
    }
}

Shape* Survey::shape_for(Shape& parent, Element child) const {
    const std::string_view local = xml::local_name(child);
    if (Shape* const found = parent.find(local, false)) {
        return found;
    }
    if (parent.children.size() >= most_children) {
        parent.irregular = true;
        return nullptr;
    }
    Shape& added = parent.add(local, false);
    const xml::Name name = xml::name_of(child);
    const Member* const global = types_ && parent.open ? types_->find_element(name) : nullptr;
    added.adopt(global && global->name == name ? *global->content : any_content());
    return &added;
}

/// A .NET DataSet declares its tables in a schema just before the diffgram that holds them.
void Survey::observe_data_set(Shape& shape, Element schema) {
    if (xml::local_name(schema) != "schema" || shape.find("diffgram", false) ||
        !xml::has_name(xml::next_element(schema), diffgram_namespace, "diffgram")) {
        return;
    }
    const SchemaSource source{schema, schema.attribute("targetNamespace").value()};
    const Types& types = *inline_types_.emplace_back(std::make_unique<Types>(std::span(&source, 1)));
    const Element declaration = schema.find_child_by_attribute("msdata:IsDataSet", "true");
    if (const Member* const data_set = types.find_element({source.space, declaration.attribute("name").value()})) {
        Shape& diffgram = shape.add("diffgram", false);
        Shape& tables = diffgram.add(data_set->name.local, false);
        diffgram.declared = tables.declared = true;
        diffgram.add_alias("DocumentElement", tables); // What a lone DataTable calls it.
        tables.adopt(*data_set->content);
    }
}

std::vector<Shape*> Survey::below(Shape& start, bool into_lists) {
    std::vector<Shape*> shapes{&start};
    for (std::size_t next = 0; next < shapes.size() && shapes.size() < most_searched; ++next) {
        Shape& shape = *shapes[next];
        if (next == 0 || ((into_lists || !shape.repeated) && !recurs(shape))) {
            shape.expand();
            for (const std::unique_ptr<Shape>& child : shape.children) {
                shapes.push_back(child.get());
            }
        }
    }
    shapes.erase(shapes.begin());
    return shapes;
}

Shape* Survey::find(Shape& start, const Path& path) {
    Shape* shape = &start;
    for (const Path::Step& step : path.steps) {
        shape = shape ? child_at(*shape, step) : nullptr;
    }
    if (shape) {
        return shape;
    }
    const std::string ending = "." + Path{false, path.steps}.to_string();
    for (Shape* const each : below(start, true)) {
        if (("." + start.name + "." + each->path(&start)).ends_with(ending)) {
            return each;
        }
    }
    return ending == "." + start.name ? &start : nullptr;
}

Shape& Survey::find_or_add(Shape& start, const Path& path, bool anywhere) {
    if (Shape* const found = find(start, path)) {
        return *found;
    }
    Shape* shape = &start;
    for (const Path::Step& step : path.steps) {
        Shape* next = child_at(*shape, step);
        if (!next && (anywhere || shape->open || shape->text) && !shape->attribute) {
            next = &shape->add(step.name, step.attribute);
            next->adopt(step.attribute ? string_content() : any_content());
        } else if (!next) {
            std::vector<std::string> known;
            for (const Shape* const each : below(start, true)) {
                known.push_back(each->path(&start));
            }
            throw Error(fmt::format("the reply has no {}{}", in_quotes(path.to_string()),
                                    suggest_names(path.to_string(), known)));
        }
        shape = next;
    }
    return *shape;
}

Element Survey::last_element(const Reply& reply, const Shape& place) const {
    if (!place.parent) {
        return &place == header_.get() ? reply.header() : reply.root();
    }
    for (Element each = last_element(reply, *place.parent).last_child(); each; each = each.previous_sibling()) {
        if (each.type() == pugi::node_element && place.parent->find(xml::local_name(each), false) == &place) {
            return reply.follow(each);
        }
    }
    return {};
}

std::optional<std::string> Survey::value(const Reply& reply, const Shape& place) const {
    if (place.attribute) {
        for (const pugi::xml_attribute each : last_element(reply, *place.parent).attributes()) {
            if (xml::local_part(each.name()) == place.name) {
                return each.value();
            }
        }
        return std::nullopt;
    }
    const Element element = last_element(reply, place);
    return element && !reply.marks(element).nil ? std::optional(xml::text_of(element)) : std::nullopt;
}

} // namespace lather::wsdl
