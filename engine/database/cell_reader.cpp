#include "engine/database/cell_reader.hpp"

#include "engine/io/charset.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/iso.hpp"
#include "engine/value/strings.hpp"

namespace lather {

void append_cell(ColumnBuilder& builder, std::string_view text, const Field& field, const Zone& zone) {
    switch (field.type) {
    case Type::Integer:
        return builder.append(iso::parse_integer(text));
    case Type::Number:
        return builder.append(iso::parse_number(text));
    case Type::BigNumber:
        return builder.append(with_least_scale(iso::parse_decimal(text), field.precision));
    case Type::Boolean:
        return builder.append(iso::parse_boolean(text));
    case Type::Date:
    case Type::Timestamp: {
        Instant instant = iso::parse_instant(text, zone);
        instant.nanos = field.type == Type::Date ? 0 : instant.nanos;
        return builder.append(instant);
    }
    case Type::Binary:
        return builder.append(text);
    default:
        if (!is_ascii(text) && !is_valid_utf8(text)) {
            throw ValueError("the text is not valid UTF-8");
        }
        return builder.append(text);
    }
}

Decimal with_least_scale(Decimal value, int scale) {
    return value.scale() >= scale ? std::move(value) : rescaled(value, scale, Rounding::Unnecessary);
}

} // namespace lather
