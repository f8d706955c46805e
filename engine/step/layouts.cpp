#include "engine/step/layouts.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

std::string name_difference(const Schema& left, const Schema& right) {
    for (std::size_t index = 0; index < left.size(); ++index) {
        if (!same_name(left[index].name, right[index].name)) {
            return fmt::format("field {} is {} against {}", index + 1, in_quotes(left[index].name),
                               in_quotes(right[index].name));
        }
    }
    return {};
}

} // namespace

std::string layout_conflict(const Input& first, const Input& other, FieldNames names) {
    std::string difference = first.schema.layout_difference(other.schema);
    if (difference.empty() && names == FieldNames::MustAgree) {
        difference = name_difference(first.schema, other.schema);
    }
    return difference.empty() ? ""
                              : fmt::format("the rows from {} and {} differ in layout: {}", in_quotes(first.step),
                                            in_quotes(other.step), difference);
}

void require_same_layout(const Input& first, const Input& other, FieldNames names) {
    if (std::string conflict = layout_conflict(first, other, names); !conflict.empty()) {
        throw Error(std::move(conflict));
    }
}

} // namespace lather
