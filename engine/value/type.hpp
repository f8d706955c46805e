#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lather {

/// Kettle's value types, with Kettle's numbers. A field of type None holds only nulls.
enum class Type : std::uint8_t {
    None = 0,
    Number = 1,          ///< double
    String = 2,          ///< std::string_view of valid UTF-8
    Date = 3,            ///< Instant, in whole milliseconds
    Boolean = 4,         ///< Flag
    Integer = 5,         ///< std::int64_t
    BigNumber = 6,       ///< Decimal
    Binary = 8,          ///< std::string_view of any bytes
    Timestamp = 9,       ///< Instant
    InternetAddress = 10 ///< std::string_view of the address as text
};

/// A Boolean in a column, 0 or 1.
using Flag = std::uint8_t;

/// A point in time.
struct Instant {
    std::int64_t millis = 0; ///< since 1970-01-01T00:00Z
    std::int32_t nanos = 0;  ///< within the millisecond: 0 to 999,999
    /// Seconds by which a zoneless time was moved forward because daylight saving skips it.
    /// Zoneless outputs take them off again, so that the time arrives unchanged.
    std::int32_t skipped = 0;

    friend bool operator==(Instant left, Instant right) { return left <=> right == 0; }
    friend std::strong_ordering operator<=>(Instant left, Instant right) {
        return left.millis != right.millis ? left.millis <=> right.millis : left.nanos <=> right.nanos;
    }
};

/// As Kettle spells it: "BigNumber", "Internet Address".
std::string_view type_name(Type type);
/// In any letter case. "-" and the empty text are None.
std::optional<Type> type_named(std::string_view name);

constexpr bool is_numeric(Type type) {
    return type == Type::Integer || type == Type::Number || type == Type::BigNumber;
}

constexpr bool is_temporal(Type type) {
    return type == Type::Date || type == Type::Timestamp;
}

} // namespace lather
