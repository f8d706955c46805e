#include "wsdl/request/argument.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/iso.hpp"
#include "wsdl/schema/builtin.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather::wsdl {
namespace {

/// The time on the clock, with its offset, so that a server that ignores offsets still sees the user's time.
std::string spell_instant(Instant instant, std::string_view builtin, const Zone& zone) {
    std::string text;
    instant.skipped = 0;
    const CivilTime time = zone.to_civil(instant);
    if (builtin == "date") {
        iso::append_date(text, time);
    } else if (builtin == "time") {
        iso::append_time(text, time);
    } else {
        iso::append_date_time(text, time);
        const int minutes = zone.offset_at(instant) / 60;
        text += minutes == 0 ? "Z"
                             : fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                                           std::abs(minutes) % 60);
    }
    return text;
}

std::string spell_typed_time(std::string_view text, const Scalar& scalar, const Zone& zone) {
    const Instant instant = iso::parse_instant(text, zone);
    const bool has_time = text.size() > 11 && text[10] == 'T';
    // ISO 8601 has more spellings than XML Schema: no seconds, a decimal comma, an offset with no colon.
    const std::size_t sign = text.find_first_of("+-", 11);
    const bool is_strict = text.size() >= 19 && text[16] == ':' && text.find_first_of(", ") == text.npos &&
                           (sign == text.npos || text.size() - sign == std::string_view("+08:00").size());
    const bool as_written =
        scalar.type == Type::Date ? !has_time && text.find(' ') == text.npos : has_time && is_strict;
    return as_written ? std::string(text) : spell_instant(instant, scalar.builtin, zone);
}

bool parse_flag(std::string_view text) {
    const std::string word = ascii_lower(text);
    return word == "y" || word == "yes" || (word != "n" && word != "no" && iso::parse_boolean(word));
}

std::string spell_number(std::string_view text, const Scalar& scalar) {
    if (scalar.type == Type::Number) {
        return iso::to_text(iso::parse_number(text), Type::Number, {});
    }
    const Decimal number = iso::parse_decimal(text);
    if (scalar.builtin == "decimal") {
        return number.to_string();
    }
    if (number.normalised().scale() > 0) {
        throw ValueError(in_quotes(text) + " is not a whole number");
    }
    return number.normalised().to_string();
}

} // namespace

std::string_view builtin_name(Type type) {
    switch (type) {
    case Type::Integer:
        return "long";
    case Type::Number:
        return "double";
    case Type::BigNumber:
        return "decimal";
    case Type::Boolean:
        return "boolean";
    case Type::Date:
    case Type::Timestamp:
        return "dateTime";
    case Type::Binary:
        return "base64Binary";
    default:
        return "string";
    }
}

std::string spell(const Argument& argument, const Scalar* scalar, const Zone& zone) {
    if (!scalar || argument.type == Type::None) {
        scalar = &*builtin_content(builtin_name(argument.type))->text;
    }
    if (const auto* instant = std::get_if<Instant>(&argument.value); instant && scalar->builtin != "string") {
        return spell_instant(*instant, scalar->builtin, zone);
    }
    if (argument.type == Type::Binary && scalar->builtin == "hexBinary") {
        return to_hex(std::get<std::string>(argument.value));
    }
    std::string text = iso::to_text(argument.value, argument.type, zone);
    if (is_numeric(scalar->type)) {
        return spell_number(text, *scalar);
    }
    if (is_temporal(scalar->type)) {
        return spell_typed_time(trimmed(text), *scalar, zone);
    }
    if (scalar->type == Type::Boolean) {
        return parse_flag(trimmed(text)) ? "true" : "false";
    }
    if (scalar->type == Type::Binary && argument.type != Type::Binary) {
        return scalar->builtin == "hexBinary" ? to_hex(from_hex(text)) : to_base64(from_base64(text));
    }
    if (!scalar->choices.empty() && std::ranges::find(scalar->choices, text) == scalar->choices.end()) {
        throw ValueError(in_quotes(text) + " is not one of the choices" + suggest_names(text, scalar->choices));
    }
    return text;
}

} // namespace lather::wsdl
