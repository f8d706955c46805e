#include "steps/common/text_field.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {

TextField::TextField(const Schema& schema, std::string_view name, const Conventions& conventions)
    : index_(schema.index_of(name)), formatter_(Converter::formatter(schema[index_], conventions)) {}

TextField TextField::string(const Binding& binding, std::string_view name) {
    const Type type = binding.input()[binding.input().index_of(name)].type;
    if (type != Type::String) {
        throw Error(
            fmt::format("the field {} has the type {}, and must be a String: convert it with Select values first",
                        in_quotes(name), type_name(type)));
    }
    return {binding.input(), name, binding.conventions()};
}

std::size_t TextField::result_index(Schema& output, const std::string& name, int length) const {
    if (name.empty()) {
        output[index_].format.lazy = false;
        return index_;
    }
    return output.add({.name = name, .type = Type::String, .length = length});
}

} // namespace lather
