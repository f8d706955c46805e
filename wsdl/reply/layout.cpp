#include "wsdl/reply/layout.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "wsdl/reply/row_choice.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <functional>

namespace lather::wsdl {
namespace {

using Reading = RowLayout::Reading;

/// Types that refer to each other would give no end of columns, so the deepest structures stay JSON.
constexpr std::size_t most_columns = 1000;
constexpr int most_levels = 16;

/// Lists the columns of one element, down to a depth.
struct Flattener {
    const Shape* skipped = nullptr; ///< around the rows: the child that leads to them. Lists are skipped too.
    bool may_give_up = true;
    std::vector<std::pair<Shape*, Reading>> columns;

    void add(Shape& shape, int levels) {
        shape.expand();
        if (shape.mixed_names) {
            columns.emplace_back(&shape, Reading::ElementName);
        }
        if (shape.polymorphic && !skipped) {
            columns.emplace_back(&shape, Reading::TypeName);
        }
        if (shape.text) {
            columns.emplace_back(&shape, Reading::OwnText);
        }
        for (const std::unique_ptr<Shape>& child : shape.children) {
            if (child.get() == skipped || (child->repeated && skipped) || (may_give_up && is_too_wide())) {
                continue;
            }
            if (child->repeated) {
                columns.emplace_back(child.get(), Reading::List);
            } else if (child->text && !child->is_structure()) {
                columns.emplace_back(child.get(), Reading::OwnText);
            } else if (levels == 1 || !child->is_structure() || child->irregular || recurs(*child)) {
                columns.emplace_back(child.get(), Reading::Value);
            } else {
                add(*child, levels - 1);
            }
        }
    }
    bool is_too_wide() const { return columns.size() > most_columns; }
};

std::vector<std::pair<Shape*, Reading>> columns_of(Shape& shape, const Shape* skipped) {
    for (int levels = most_levels;; --levels) {
        Flattener flattener{skipped, levels > 1};
        flattener.add(shape, levels);
        if (levels == 1 || !flattener.is_too_wide()) {
            return std::move(flattener.columns);
        }
    }
}

} // namespace

RowLayout::RowLayout(Survey survey, const RowOptions& options)
    : survey_(std::move(survey)), show_offsets_(options.show_offsets) {
    for (const std::string& path : options.unwrap) {
        if (Shape& host = survey_.find_or_add(Path::parse(path)); !std::exchange(host.unwrapped, true)) {
            host.make_open();
        }
    }
    Shape& rows = options.rows.empty() ? rows_for(options) : find_rows(Path::parse(options.rows));
    for (Shape* shape = &rows; shape; shape = shape->parent) {
        row_path_.insert(row_path_.begin(), shape);
    }
    open_ = rows.open;
    if (options.columns.empty() && !options.no_columns) {
        add_found_columns(options.parents);
    }
    for (const ColumnChoice& choice : options.columns) {
        if (choice.path == "*") {
            add_found_columns(options.parents);
        }
    }
    for (const ColumnChoice& choice : options.columns) {
        if (choice.path != "*") {
            add_chosen_column(choice);
        }
    }
    if (options.rows.empty()) {
        note_surroundings();
    }
    const bool nested = std::any_of(row_path_.begin(), row_path_.end() - 1, std::mem_fn(&Shape::repeated));
    needs_fingerprints_ = options.expect_list && (nested || !takes_all_);
}

void RowLayout::note_surroundings() {
    for (const Shape* const shape : Survey::below(survey_.root(), false)) {
        if (shape->is_within(row()) || row().is_within(*shape)) {
            continue;
        }
        const std::string name = ascii_lower(shape->name);
        if (shape->repeated) {
            other_lists_.push_back(shape);
        } else if (name == "success" || name == "issuccess") {
            success_flags_.push_back(shape);
        }
    }
}

bool RowLayout::gives_list() const {
    const bool unknown =
        !row().declared || (row().open && (row().contents.empty() || row().contents[0]->members.empty()));
    return unknown || std::ranges::any_of(row_path_, &Shape::repeated);
}

/// The usual rows, unless the chosen columns all lie elsewhere.
Shape& RowLayout::rows_for(const RowOptions& options) const {
    Shape& usual = choose_rows(survey_.root(), options.expect_list);
    Shape* rows = usual.repeated && !options.columns.empty() ? &survey_.root() : &usual;
    for (const ColumnChoice& column : options.columns) {
        const Path path = Path::parse(column.path);
        Shape* const place = survey_.find(path);
        if (!place || (usual.repeated && Survey::find(usual, path))) {
            return usual;
        }
        for (Shape* each = options.columns.size() == 1 ? place : place->parent; each; each = each->parent) {
            rows = each->repeated ? each : rows;
        }
    }
    return *rows;
}

Shape& RowLayout::find_rows(const Path& path) const {
    if (path.header) {
        throw Error("rows cannot come from the reply's Header");
    }
    const bool known = survey_.find(path) != nullptr;
    std::vector<std::string> lists;
    for (const Shape* const list : outer_lists(survey_.root())) {
        if (list->seen) {
            lists.push_back(list->path());
        }
    }
    Shape& rows = survey_.find_or_add(path);
    // With no schema, an empty list looks like a wrong path, unless the reply holds something else in its place.
    const Shape* above = rows.parent;
    while (!known && above && !above->seen) {
        above = above->parent;
    }
    if (!known && (!lists.empty() || (above && above != rows.parent && above->children.size() > 1))) {
        throw Error(
            fmt::format("the reply has no {}{}", in_quotes(path.to_string()), suggest_names(path.to_string(), lists)));
    }
    if (rows.attribute) {
        throw Error(fmt::format("{} is an attribute, so it cannot be the rows", in_quotes(path.to_string())));
    }
    // The path of an encoded array, or of a list's wrapper, means its items.
    rows.expand();
    const bool wraps_list = !rows.repeated && !rows.text && rows.children.size() == 1 && rows.children[0]->repeated;
    return wraps_list && !path.steps.empty() ? *rows.children[0] : rows;
}

void RowLayout::add_found_columns(bool parents) {
    takes_all_ = true;
    for (std::size_t level = parents ? 0 : row_path_.size() - 1; level < row_path_.size(); ++level) {
        Shape& shape = *row_path_[level];
        const bool is_row = &shape == &row();
        auto columns = columns_of(shape, is_row ? nullptr : row_path_[level + 1]);
        if (is_row && (shape.irregular || (columns.empty() && shape.open && shape.repeated))) {
            columns = {{&shape, Reading::Value}};
        }
        for (const auto& [place, reading] : columns) {
            add_column(*place, reading, field_of(*place, reading));
        }
    }
}

void RowLayout::add_chosen_column(const ColumnChoice& choice) {
    const Path path = Path::parse(choice.path);
    Shape* found = Survey::find(*row_path_.back(), path);
    found = found ? found : survey_.find(path);
    Shape& shape = found ? *found : Survey::find_or_add(*row_path_.back(), path, takes_all_);
    const auto on_path = [&](const Shape* each) { return row().is_within(*each); };
    for (const Shape* above = shape.parent; !on_path(&shape) && !on_path(above); above = above->parent) {
        if (above->repeated || !above->parent) {
            throw Error(fmt::format("the column {} lies in {}, which is not the row or around it",
                                    in_quotes(choice.path),
                                    above->parent ? "the list " + in_quotes(above->path()) : "the Header"));
        }
    }
    const Reading reading = shape.repeated && !on_path(&shape) ? Reading::List
                            : choice.as_xml                    ? Reading::Xml
                            : shape.text                       ? Reading::OwnText
                                                               : Reading::Value;
    Field field = field_of(shape, reading);
    field.name = choice.name.empty() ? path.to_string() : choice.name;
    if (choice.type != Type::None && choice.type != field.type) {
        field = {.name = field.name, .type = choice.type};
    }
    // After "*", a choice changes the column that was found.
    for (std::size_t index = 0; takes_all_ && index < sources_.size(); ++index) {
        if (sources_[index].shape == &shape && sources_[index].reading == reading) {
            schema_[index] = std::move(field);
            return;
        }
    }
    add_column(shape, reading, std::move(field));
}

Field RowLayout::field_of(const Shape& shape, Reading reading) const {
    const Shape* const base = shape.is_within(row()) ? &row() : nullptr;
    // A list is named after a wrapper that holds nothing else.
    const bool wrapped =
        reading == Reading::List && shape.parent != base && shape.parent->parent && shape.parent->children.size() == 1;
    Field field{.name = (wrapped ? *shape.parent : shape).path(base), .type = Type::String};
    if (reading == Reading::TypeName || reading == Reading::ElementName) {
        field.name = (&shape == base ? "" : field.name + ".") + (reading == Reading::TypeName ? "xsi_type" : "element");
    } else if (reading != Reading::List && shape.text && (reading == Reading::OwnText || !shape.is_structure())) {
        field.type = shape.text->type;
        field.length = shape.text->length;
        field.precision = shape.text->precision;
        field.format.mask = show_offsets_ && shape.zoned ? "yyyy-MM-dd'T'HH:mm:ssXXX" : "";
        field.nullable = false;
        for (const Shape* each = &shape; !row().is_within(*each); each = each->parent) {
            field.nullable |= !each->required;
        }
        field.nullable |= &shape == &row() && !shape.required;
    }
    return field;
}

void RowLayout::add_column(Shape& shape, Reading reading, Field field) {
    schema_.add(std::move(field));
    sources_.push_back({&shape, reading});
    shape.whole |= reading == Reading::Value || reading == Reading::Xml;
    if (shape.slot < 0) {
        shape.slot = static_cast<int>(slot_levels_.size());
        const auto around = std::ranges::count_if(row_path_, [&](const Shape* each) { return shape.is_within(*each); });
        slot_levels_.push_back(around - 1);
    }
    for (Shape* each = &shape; each; each = each->parent) {
        each->wanted = true;
        open_ |= each->open;
    }
}

} // namespace lather::wsdl
