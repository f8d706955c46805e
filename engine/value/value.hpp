#pragma once

#include "engine/value/decimal.hpp"
#include "engine/value/type.hpp"

#include <string>
#include <type_traits>
#include <variant>

namespace lather {

/// One value that owns its data, for constants, parameters and messages. Its Field says which Type it is.
/// Rows travel as columns, never as Values.
using Value = std::variant<std::monostate, std::int64_t, double, bool, std::string, Decimal, Instant>;

inline bool is_null(const Value& value) {
    return value.index() == 0;
}

/// Calls `work(std::type_identity<T>())` with the T that stores `type` in a column, as listed at Type.
template <class Work> decltype(auto) with_storage(Type type, Work&& work) {
    switch (type) {
    case Type::Integer:
        return work(std::type_identity<std::int64_t>());
    case Type::Number:
        return work(std::type_identity<double>());
    case Type::BigNumber:
        return work(std::type_identity<Decimal>());
    case Type::Date:
    case Type::Timestamp:
        return work(std::type_identity<Instant>());
    case Type::Boolean:
        return work(std::type_identity<Flag>());
    default:
        return work(std::type_identity<std::string_view>());
    }
}

} // namespace lather
