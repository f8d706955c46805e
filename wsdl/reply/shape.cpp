#include "wsdl/reply/shape.hpp"

#include "wsdl/schema/builtin.hpp"

#include <algorithm>

namespace lather::wsdl {
namespace {

/// With more than this, as under Salesforce's sObject, only the subtypes that a reply shows give columns.
constexpr std::size_t most_subtype_members = 200;

bool has_few_subtypes(const Content& content) {
    std::size_t members = 0;
    for (const Content* const derived : content.derived) {
        members += derived->members.size() - std::min(derived->members.size(), content.members.size());
    }
    return members <= most_subtype_members;
}

bool is_family_of_structures(const Content& content, int family) {
    return family != 0 && std::ranges::none_of(content.members, [&](const Member& member) {
               return member.family == family && member.content->text;
           });
}

} // namespace

void Shape::adopt(const Content& content) {
    if (std::ranges::find(contents, &content) != contents.end()) {
        return;
    }
    contents.push_back(&content);
    polymorphic |= !content.derived.empty();
    open |= content.open || !has_few_subtypes(content);
    if (content.text) {
        adopt_text(*content.text);
    }
}

void Shape::adopt_text(const Scalar& scalar) {
    if (!text) {
        text = scalar;
    } else if (text->type != scalar.type) {
        const bool numbers = is_numeric(text->type) && is_numeric(scalar.type);
        text = builtin_content(numbers ? "decimal" : "string")->text;
    } else if (text->length != scalar.length || text->precision != scalar.precision) {
        text->length = text->precision = -1;
    }
}

void Shape::expand() {
    for (; expanded_ < contents.size(); ++expanded_) {
        const Content& content = *contents[expanded_];
        add_members(content, expanded_ == 0 && !mixed_names);
        if (has_few_subtypes(content)) {
            for (const Content* const derived : content.derived) {
                add_members(*derived, false);
            }
        }
    }
}

void Shape::add_members(const Content& content, bool certain) {
    std::map<int, Shape*> families;
    for (const Member& member : content.members) {
        Shape* child = find(member.name.local, member.attribute);
        if (const auto family = families.find(member.family); !child && family != families.end()) {
            child = family->second;
            child->mixed_names = true;
            add_alias(member.name.local, *child);
        } else if (!child) {
            child = &add(member.name.local, member.attribute);
            child->required = certain && member.required && !member.nillable;
            if (is_family_of_structures(content, member.family)) {
                families[member.family] = child;
            }
        }
        child->declared = true;
        child->repeated |= member.repeated;
        child->adopt(*member.content);
        items = content.array ? child : items;
    }
}

void Shape::make_open() {
    std::erase_if(contents, [](const Content* content) { return content->text.has_value(); });
    expanded_ = 0;
    text.reset();
    open = true;
}

Shape* Shape::find(std::string_view local, bool is_attribute) const {
    if (items && !is_attribute) {
        return items;
    }
    const auto& named = is_attribute ? attributes_ : elements_;
    const auto found = named.find(local);
    return found == named.end() ? nullptr : found->second;
}

Shape& Shape::add(std::string_view local, bool is_attribute) {
    Shape& child = *children.emplace_back(std::make_unique<Shape>());
    child.name = local;
    child.parent = this;
    child.index = children.size() - 1;
    child.attribute = is_attribute;
    add_alias(local, child);
    return child;
}

void Shape::add_alias(std::string_view local, Shape& child) {
    (child.attribute ? attributes_ : elements_).emplace(local, &child);
}

std::string Shape::path(const Shape* ancestor) const {
    return !parent || !parent->parent || parent == ancestor || this == ancestor ? name
                                                                                : parent->path(ancestor) + "." + name;
}

bool Shape::is_within(const Shape& ancestor) const {
    return this == &ancestor || (parent && parent->is_within(ancestor));
}

bool Shape::is_structure() const {
    return !children.empty() || std::ranges::any_of(contents, [](const Content* content) {
        return !content->members.empty() || !content->derived.empty();
    });
}

} // namespace lather::wsdl
