// The number that Kettle partitions a value by: an Integer itself, and Java's hashCode of any other.
#pragma once

#include "engine/value/decimal.hpp"
#include "engine/value/type.hpp"

namespace lather {

inline std::int64_t hash_code(std::int64_t value, Type /*type*/) {
    return value;
}
std::int64_t hash_code(double value, Type type);
std::int64_t hash_code(Flag value, Type type);
std::int64_t hash_code(Instant value, Type type);
/// Unlike Java's, it is the same for 1.5 and 1.50, so that equal keys meet in one partition.
std::int64_t hash_code(const Decimal& value, Type type);
std::int64_t hash_code(std::string_view value, Type type);
std::int64_t hash_code_of_null(Type type);

} // namespace lather
