#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// A field whose values the file spells out, as Data grid, Generate rows and Add constants declare them.
struct DeclaredField {
    Field field;
    bool empty_string = false;

    void describe(Spec& spec) {
        describe_field(spec, field, {.trim = ""});
        spec.flag("set_empty_string", empty_string, "Whether the value is the empty text rather than null.");
    }

    /// What `empty_string` stands for: only a String can hold it.
    Value empty_value() const { return field.type == Type::String ? Value(std::string()) : Value(); }
};

/// One with the same value in every row.
struct ConstantField : DeclaredField {
    std::string text;

    void describe(Spec& spec) {
        DeclaredField::describe(spec);
        spec.text("nullif", text, "The value, spelled as the mask says. Empty for null.");
    }

    /// The value, read by `format`. Throws if the field has no type.
    Value value(const Format& format, const Conventions& conventions) const;
};

/// Columns that hold one value each. They are made once, and every batch shares them.
class RepeatedColumns {
public:
    void add(Type type, const Value& value, std::size_t batch_rows) {
        columns_.push_back(Column::repeated(type, value, batch_rows));
    }

    void append_to(Batch& batch) const;

private:
    std::vector<Column> columns_;
};

} // namespace lather
