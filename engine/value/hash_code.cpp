#include "engine/value/hash_code.hpp"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <bit>
#include <cmath>
#include <limits>

namespace lather {
namespace {

constexpr std::uint32_t multiplier = 31;

std::int32_t folded(std::uint64_t bits) {
    return static_cast<std::int32_t>(bits ^ (bits >> 32));
}

} // namespace

std::int64_t hash_code(double value, Type /*type*/) {
    return folded(std::bit_cast<std::uint64_t>(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value));
}

std::int64_t hash_code(Flag value, Type /*type*/) {
    return value != 0 ? 1231 : 1237;
}

std::int64_t hash_code(Instant value, Type /*type*/) {
    return folded(value.millis);
}

std::int64_t hash_code(const Decimal& value, Type /*type*/) {
    // A whole number keeps its zeros, and so Java's code.
    Decimal plain = value.normalised();
    if (plain.scale() < 0) {
        plain = plain + Decimal(0);
    }
    if (plain.wide()) {
        return hash_code(plain.to_string(), Type::String);
    }
    const Int128 magnitude = plain.unscaled() * plain.sign();
    std::uint32_t code = 0;
    for (int shift = 96; shift >= 0; shift -= 32) {
        code = code * multiplier + static_cast<std::uint32_t>(magnitude >> shift);
    }
    return static_cast<std::int32_t>(code * plain.sign() * multiplier + plain.scale());
}

std::int64_t hash_code(std::string_view value, Type type) {
    std::uint32_t code = type == Type::Binary ? 1 : 0;
    for (std::size_t end = 0; end < value.size();) {
        UChar32 character = 0;
        if (type == Type::Binary) {
            character =
                std::bit_cast<std::int8_t>(value[end++]); // NOLINT(bugprone-signed-char-misuse): Java's are signed
        } else {
            U8_NEXT_OR_FFFD(reinterpret_cast<const std::uint8_t*>(value.data()), end, value.size(), character);
        }
        if (character > 0xffff) {
            code = code * multiplier + U16_LEAD(character);
            character = U16_TRAIL(character);
        }
        code = code * multiplier + character;
    }
    return static_cast<std::int32_t>(code);
}

std::int64_t hash_code_of_null(Type type) {
    std::int64_t code = 1;
    for (const Type each : {Type::Boolean, Type::Date, Type::Number, Type::String, Type::Integer, Type::BigNumber,
                            Type::Binary, Type::Timestamp, Type::InternetAddress}) {
        if (each == type) {
            return code;
        }
        code *= 2;
    }
    return 0;
}

} // namespace lather
