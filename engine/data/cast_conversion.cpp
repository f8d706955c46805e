#include "engine/base/text.hpp"
#include "engine/data/conversions.hpp"
#include "engine/value/civil.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/internet_address.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lather {
namespace {

// What each stored value is worth as a number: a date is its milliseconds since 1970, and an address its bits.

std::int64_t as_number(std::int64_t integer) {
    return integer;
}
double as_number(double number) {
    return number;
}
const Decimal& as_number(const Decimal& number) {
    return number;
}
std::int64_t as_number(Flag flag) {
    return flag;
}
std::int64_t as_number(Instant instant) {
    return instant.millis;
}
Decimal as_number(std::string_view address) {
    return address_number(address);
}

template <class To> To cast(std::int64_t integer) {
    if constexpr (std::is_same_v<To, Flag>) {
        return integer != 0 ? 1 : 0;
    } else if constexpr (std::is_same_v<To, Instant>) {
        return Instant{integer};
    } else {
        return static_cast<To>(integer);
    }
}

template <class To> To cast(double number) {
    if constexpr (std::is_same_v<To, double>) {
        return number;
    } else if constexpr (std::is_same_v<To, Decimal>) {
        return Decimal::from_double(number);
    } else if constexpr (std::is_same_v<To, Flag>) {
        return std::abs(number) >= 1 ? 1 : 0;
    } else {
        return cast<To>(to_integer(std::is_same_v<To, Instant> ? std::trunc(number) : number));
    }
}

template <class To> To cast(const Decimal& number) {
    if constexpr (std::is_same_v<To, double>) {
        const double nearest = number.to_double();
        if (std::isinf(nearest)) {
            throw ValueError(in_quotes(number.to_string()) + " is too large for a Number");
        }
        return nearest;
    } else if constexpr (std::is_same_v<To, Decimal>) {
        return number;
    } else if constexpr (std::is_same_v<To, Flag>) {
        return number.sign() != 0 ? 1 : 0;
    } else {
        return cast<To>(to_integer(number, Rounding::Down));
    }
}

/// For casts that cannot fail, so that nulls need no test.
template <class From, class Cast> Conversion cast_all(Type to, Cast cast) {
    return [to, cast](const Column& column, Faults& /*faults*/) {
        std::vector<decltype(cast(From()))> values(column.size());
        std::ranges::transform(column.values<From>(), values.begin(), cast);
        return Column(to, std::move(values), {column.null_flags().begin(), column.null_flags().end()});
    };
}

template <class From, class To> Conversion numeric_cast(Type to) {
    if constexpr (std::is_same_v<To, std::string_view>) {
        return each_value<From>(to,
                                [](const From& value) { return address_of_number(cast<Decimal>(as_number(value))); });
    } else if constexpr (std::is_same_v<decltype(as_number(From())), std::int64_t>) {
        return cast_all<From>(to, [](From value) { return cast<To>(as_number(value)); });
    } else {
        return each_value<From>(to, [](const From& value) { return cast<To>(as_number(value)); });
    }
}

template <class T>
constexpr bool is_number = std::is_same_v<T, std::int64_t> || std::is_same_v<T, double> || std::is_same_v<T, Decimal>;

bool counts_as_number(Type type) {
    return type != Type::None && type != Type::Binary && type != Type::String;
}

/// Kettle counts nanoseconds on the way to a Timestamp, though milliseconds on the way back.
Conversion with_nanos_since_1970(Type from) {
    const Conversion split = cast_all<std::int64_t>(Type::Timestamp, [](std::int64_t nanos) {
        return Instant{floor_divide(nanos, nanos_per_milli),
                       static_cast<std::int32_t>(floor_modulo(nanos, nanos_per_milli))};
    });
    return [whole = cast_conversion(from, Type::Integer), split](const Column& column, Faults& faults) {
        return split(whole(column, faults), faults);
    };
}

Conversion refusal(Type from, Type to) {
    return [from, to](const Column& column, Faults& faults) {
        for (std::size_t row = 0; row < column.size(); ++row) {
            if (!column.is_null(row)) {
                faults.push_back({row,
                                  {},
                                  fmt::format("cannot convert {} from {} to {}",
                                              in_quotes(iso::to_text(column.at(row), from, Zone())), type_name(from),
                                              type_name(to))});
            }
        }
        return Column::nulls(to, column.size());
    };
}

} // namespace

Conversion cast_conversion(Type from, Type to) {
    if (from == to) {
        return [](const Column& column, Faults& /*faults*/) { return column; };
    }
    if (is_temporal(from) && is_temporal(to)) {
        return cast_all<Instant>(to, [](Instant instant) { return Instant{instant.millis, 0, instant.skipped}; });
    }
    if (is_numeric(from) && to == Type::Timestamp) {
        return with_nanos_since_1970(from);
    }
    if (!counts_as_number(from) || !counts_as_number(to)) {
        return refusal(from, to);
    }
    return with_storage(from, [=]<class From>(std::type_identity<From>) {
        return with_storage(to, [=]<class To>(std::type_identity<To>) {
            if constexpr (!std::is_same_v<From, To> && (is_number<From> || is_number<To>)) {
                return numeric_cast<From, To>(to);
            } else {
                return refusal(from, to);
            }
        });
    });
}

} // namespace lather
