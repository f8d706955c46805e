#include "engine/value/default_masks.hpp"

#include "engine/value/decimal_math.hpp"

namespace lather {
namespace {

/// Zeros to the field's length, after a blank where a minus would be.
std::string padding_mask(const Field& field) {
    std::string digits(std::min(field.length, decimal_digit_limit), '0');
    if (field.type != Type::Integer) {
        if (field.precision < 0) {
            digits += ".00";
        } else if (field.precision <= std::ssize(digits)) {
            digits.insert(digits.size() - field.precision, ".");
        } else {
            digits = "." + std::string(std::min(field.precision, decimal_digit_limit), '0');
        }
    }
    return " " + digits + ";-" + digits;
}

} // namespace

std::string default_mask(Type type, const Conventions& conventions) {
    const auto either = [](const std::string& set, const char* usual) { return set.empty() ? usual : set; };
    switch (type) {
    case Type::Integer:
        return either(conventions.integer_mask, "####0;-####0");
    case Type::Number:
        return either(conventions.number_mask, "####0.0#########;-####0.0#########");
    case Type::BigNumber:
        return either(conventions.big_number_mask, "######0.0###################;-######0.0###################");
    case Type::Date:
        return either(conventions.date_mask, "yyyy/MM/dd HH:mm:ss.SSS");
    case Type::Timestamp:
        return either(conventions.timestamp_mask, "yyyy/MM/dd HH:mm:ss.SSSSSSSSS");
    default:
        return "";
    }
}

Field made_field(std::string name, Type type, const Conventions& conventions, int length, int precision) {
    return {
        std::move(name), type, length, precision, {.mask = is_numeric(type) ? default_mask(type, conventions) : ""}};
}

std::string writing_mask(const Field& field, const Conventions& conventions) {
    if (!field.format.mask.empty()) {
        return field.format.mask;
    }
    return is_numeric(field.type) && field.length > 0 ? padding_mask(field) : default_mask(field.type, conventions);
}

std::string reading_mask(const Format& format, Type type, const Conventions& conventions) {
    if (!format.mask.empty()) {
        return format.mask;
    }
    return is_numeric(type) ? "#,##0.###" : default_mask(type, conventions);
}

} // namespace lather
