#include "engine/step/spec.hpp"

namespace lather {

void Spec::type(Text path, Type& value, Text help) {
    static const std::vector<Choice<Type>> types = [] {
        std::vector<Choice<Type>> all;
        for (const Type each : {Type::None, Type::String, Type::Integer, Type::Number, Type::BigNumber, Type::Date,
                                Type::Timestamp, Type::Boolean, Type::Binary, Type::InternetAddress}) {
            all.push_back({type_name(each), each});
        }
        // Kettle reads any other word as no type. These are the ones that its files have.
        all.insert(all.end(), {{"-", Type::None}, {"varchar", Type::None}});
        return all;
    }();
    choice(path, value, std::span(types), help);
}

void Spec::trim(Text path, Trim& value, Text help) {
    choice(path, value, {{"none", Trim::None}, {"left", Trim::Left}, {"right", Trim::Right}, {"both", Trim::Both}},
           help);
}

void Spec::texts(Text path, Text item_path, std::vector<std::string>& items, Text help, Kind kind) {
    list(path, items, help, [&](std::string& item) { text(item_path, item, {}, kind); });
}

void describe_field(Spec& spec, Field& field, const FieldPaths& paths) {
    const auto text = [&](std::string_view path, std::string& value, std::string_view help) {
        if (!path.empty()) {
            spec.text(path, value, help);
        }
    };
    const auto integer = [&](std::string_view path, int& value, std::string_view help) {
        if (!path.empty()) {
            spec.integer(path, value, help);
        }
    };
    text(paths.name, field.name, "The field's name.");
    if (!paths.type.empty()) {
        spec.type(paths.type, field.type);
    }
    text(paths.mask, field.format.mask, "A Java number or date mask.");
    integer(paths.length, field.length, "Characters or digits; -1 for none.");
    integer(paths.precision, field.precision, "Digits after the point; -1 for none.");
    text(paths.decimal, field.format.decimal, "The decimal symbol.");
    text(paths.group, field.format.group, "The grouping symbol.");
    text(paths.currency, field.format.currency, "The currency symbol.");
    if (!paths.trim.empty()) {
        spec.trim(paths.trim, field.format.trim);
    }
}

} // namespace lather
