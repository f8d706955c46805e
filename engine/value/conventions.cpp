#include "engine/value/conventions.hpp"

#include "engine/base/variables.hpp"

namespace lather {

Conventions Conventions::from(const Variables& variables) {
    const auto mask = [&](const std::string& type) {
        return variables.find("KETTLE_DEFAULT_" + type + "_FORMAT").value_or("");
    };
    return {
        .zone = Zone::local(),
        .empty_is_null = !variables.is_on("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL"),
        .lenient_numbers = variables.is_on("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION"),
        .integer_mask = mask("INTEGER"),
        .number_mask = mask("NUMBER"),
        .big_number_mask = mask("BIGNUMBER"),
        .date_mask = mask("DATE"),
        .timestamp_mask = mask("TIMESTAMP"),
    };
}

} // namespace lather
