#pragma once

#include "engine/data/schema.hpp"
#include "engine/step/spec.hpp"
#include "engine/value/default_masks.hpp"

namespace lather {

/// The fields that a step expects of rows that come from elsewhere.
struct DeclaredFields : std::vector<Field> {
    void describe(Spec& spec, std::string_view path, std::string_view help, std::string_view prefix = {}) {
        spec.list(path, *this, help, [&](Field& field) {
            const std::string start(prefix);
            spec.text(start + "name", field.name, "The field's name.");
            spec.type(start + "type", field.type);
            spec.integer(start + "length", field.length, "Characters or digits; -1 for none.");
            spec.integer(start + "precision", field.precision, "Digits after the point; -1 for none.");
        });
    }

    Schema schema(const Conventions& conventions) const {
        Schema declared;
        for (const Field& field : *this) {
            declared.add(made_field(field.name, field.type == Type::None ? Type::String : field.type, conventions,
                                    field.length, field.precision));
        }
        return declared;
    }
};

} // namespace lather
