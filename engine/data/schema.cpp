#include "engine/data/schema.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/data/no_fields.hpp"

#include <fmt/core.h>

namespace lather {

Schema::Schema(std::vector<Field> fields) {
    for (Field& field : fields) {
        add(std::move(field));
    }
}

std::optional<std::size_t> Schema::find(std::string_view name) const {
    for (std::size_t index = 0; index < size(); ++index) {
        if (same_name(fields_[index].name, name)) {
            return index;
        }
    }
    return std::nullopt;
}

std::size_t Schema::index_of(std::string_view name) const {
    if (const auto index = find(name)) {
        return *index;
    }
    if (empty()) {
        throw NoFields(fmt::format("there is no field {}: no fields come in", in_quotes(name)));
    }
    throw Error(fmt::format("there is no field {}{}", in_quotes(name), suggest_names(name, names())));
}

std::vector<std::size_t> Schema::indexes_of(const std::vector<std::string>& names) const {
    std::vector<std::size_t> indexes;
    indexes.reserve(names.size());
    for (const std::string& name : names) {
        indexes.push_back(index_of(name));
    }
    return indexes;
}

std::vector<std::string> Schema::names() const {
    std::vector<std::string> names;
    names.reserve(size());
    for (const Field& field : fields_) {
        names.push_back(field.name);
    }
    return names;
}

std::size_t Schema::add(Field field) {
    const std::string wanted = field.name;
    for (int number = 1; !wanted.empty() && find(field.name); ++number) {
        field.name = fmt::format("{}_{}", wanted, number);
    }
    fields_.push_back(std::move(field));
    return size() - 1;
}

void Schema::add(const Schema& other) {
    for (const Field& field : other) {
        add(field);
    }
}

void Schema::remove(std::size_t index) {
    fields_.erase(fields_.begin() + static_cast<std::ptrdiff_t>(index));
}

Schema Schema::select(const std::vector<std::size_t>& indexes) const {
    Schema selected;
    for (const std::size_t index : indexes) {
        selected.add(fields_[index]);
    }
    return selected;
}

std::string Schema::layout_difference(const Schema& other) const {
    if (size() != other.size()) {
        return fmt::format("{} fields against {}", size(), other.size());
    }
    for (std::size_t index = 0; index < size(); ++index) {
        const Field& mine = fields_[index];
        const Field& theirs = other[index];
        if (mine.type != theirs.type) {
            return fmt::format("field {} is the {} {} against the {} {}", index + 1, type_name(mine.type),
                               in_quotes(mine.name), type_name(theirs.type), in_quotes(theirs.name));
        }
    }
    return {};
}

} // namespace lather
