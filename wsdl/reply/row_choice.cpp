#include "wsdl/reply/row_choice.hpp"

#include "engine/base/text.hpp"
#include "wsdl/reply/survey.hpp"

#include <algorithm>
#include <tuple>

namespace lather::wsdl {
namespace {

/// More single values than this may make a record, of which a list beside them is only one field.
constexpr std::size_t most_values_beside_list = 3;

/// Whether a list, by its name or its wrapper's, reports on the call instead of answering it.
bool is_diagnostic(const Shape& list) {
    for (const Shape* shape = &list; shape->parent; shape = shape->parent) {
        const std::string name = ascii_lower(shape->name);
        for (const std::string word : {"error", "warning", "fault", "notification", "statusdetail", "responsestatus"}) {
            if (name.starts_with(word) || name.ends_with(word + "s") || name.ends_with("_" + word)) {
                return true;
            }
        }
        if (shape->name.ends_with("RETURN")) { // SAP's table of messages.
            return true;
        }
    }
    return false;
}

/// Whether a value is one that results carry beside their rows.
bool describes_result(const Shape& value) {
    constexpr std::string_view words[] = {"total", "page",    "count",  "size",    "offset", "limit",   "done",
                                          "more",  "next",    "cursor", "locator", "token",  "success", "message",
                                          "error", "request", "result", "search",  "query",  "status",  "timestamp"};
    const std::string name = ascii_lower(value.name);
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return name.starts_with(word) || name.ends_with(word); });
}

std::size_t declared_width(const Shape& list) {
    if (list.open && list.polymorphic) {
        return SIZE_MAX;
    }
    return list.declared && !list.contents.empty() ? list.contents[0]->members.size() : 0;
}

bool is_field_of_record(const Shape& list) {
    std::size_t values = 0;
    bool has_values = false;
    for (const Shape* above = list.parent; above; above = above->parent) {
        for (const std::unique_ptr<Shape>& child : above->children) {
            has_values |= child->text && !child->repeated;
            values += child->text && !child->repeated && !describes_result(*child) ? 1 : 0;
        }
    }
    const std::size_t width = list.declared && !list.open ? declared_width(list) : list.children.size();
    return (has_values && is_diagnostic(list)) || (values > most_values_beside_list && values >= width);
}

/// What the schema says comes first, so that the choice does not change with the data.
auto merit_of(const Shape& list) {
    const bool records = list.is_structure() || (list.open && !list.text);
    int nearness = 0;
    const Shape* root = &list;
    for (; root->parent; root = root->parent) {
        nearness -= root->parent->children.size() > 1 ? 1 : 0;
    }
    const bool asked_for =
        list.name.size() > 3 && ascii_lower(root->name).find(ascii_lower(list.name)) != std::string::npos;
    return std::tuple(!is_diagnostic(list), records, asked_for, nearness, declared_width(list), list.seen,
                      list.children.size());
}

Shape& inside_wrappers(Shape& shape) {
    shape.expand();
    if (shape.text || shape.children.size() != 1) {
        return shape;
    }
    Shape& only = *shape.children[0];
    const bool is_value = only.attribute || only.repeated || (only.declared && only.text) || recurs(only);
    return is_value ? shape : inside_wrappers(only);
}

} // namespace

std::vector<Shape*> outer_lists(Shape& root) {
    std::vector<Shape*> lists = Survey::below(root, false);
    std::erase_if(lists, [](const Shape* shape) { return !shape->repeated; });
    return lists;
}

Shape& choose_rows(Shape& root, bool expect_list) {
    std::vector<Shape*> lists = outer_lists(root);
    if (!expect_list) {
        std::erase_if(lists, [](const Shape* list) { return is_field_of_record(*list); });
    }
    if (lists.empty()) {
        return inside_wrappers(root);
    }
    Shape* best = *std::ranges::max_element(lists, {}, [](const Shape* list) { return merit_of(*list); });
    // The items of a list may only be wrappers of another list of records.
    for (best->expand(); best->children.size() == 1 && !best->text; best->expand()) {
        Shape& only = *best->children[0];
        if (!only.repeated || !only.is_structure() || recurs(only) || best->items) {
            break;
        }
        best = &only;
    }
    return *best;
}

} // namespace lather::wsdl
