#include "engine/base/text.hpp"
#include "engine/database/sql_type.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lather {
namespace {

// Each gives what is wrong with a value, or nothing.

std::string text_misfit(std::string_view text, Type type, const ColumnInfo& column) {
    if (column.precision <= 0 || text.size() <= static_cast<std::size_t>(column.precision)) {
        return {};
    }
    if (type == Type::Binary) {
        return fmt::format("{} bytes are more than the {} that the column holds", text.size(), column.precision);
    }
    const auto length = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    return length <= column.precision ? std::string()
                                      : fmt::format("{} has {} characters, and the column holds {}", in_quotes(text),
                                                    length, column.precision);
}

std::string decimal_misfit(const Decimal& value, const ColumnInfo& column) {
    if (column.scale >= 0 && value.scale() > column.scale && value.normalised().scale() > column.scale) {
        return fmt::format("{} would lose digits: the column keeps {} after the point", value.to_string(),
                           column.scale);
    }
    const int whole_digits = column.precision - std::max(column.scale, 0);
    if (column.precision > 0 && value.sign() != 0 && value.precision() - value.scale() > whole_digits) {
        return fmt::format("{} is too large: the column keeps {} digits before the point", value.to_string(),
                           whole_digits);
    }
    return {};
}

std::string instant_misfit(Instant value, const ColumnInfo& column) {
    constexpr int digits_of_nanoseconds = 9;
    std::int64_t unit = 1;
    for (int digit = column.scale; digit >= 0 && digit < digits_of_nanoseconds; ++digit) {
        unit *= 10;
    }
    return ((value.millis % 1000) * 1'000'000 + value.nanos) % unit == 0
               ? std::string()
               : fmt::format("the time would lose digits: the column keeps {} of a second", column.scale);
}

/// 0.1 passes, because a single-precision column shows it again.
std::string real_misfit(double value) {
    const auto single = static_cast<float>(value);
    if (single == value || std::isnan(value)) {
        return {};
    }
    const std::string shown = fmt::format("{}", single);
    return std::isfinite(single) && iso::parse_number(shown) == value
               ? std::string()
               : fmt::format("{} would lose digits: the column keeps it as {}", value, shown);
}

std::string misfit(const Column& values, std::size_t row, const ColumnInfo& column, Type column_type) {
    if (values.is_null(row)) {
        return column.nullable ? "" : "the value is null, which the column does not allow";
    }
    switch (values.type()) {
    case Type::String:
    case Type::Binary:
        return column_type == values.type() ? text_misfit(values.texts()[row], column_type, column) : "";
    case Type::BigNumber:
        return column_type == Type::BigNumber ? decimal_misfit(values.values<Decimal>()[row], column) : "";
    case Type::Number:
        return column.type == SqlType::Real ? real_misfit(values.values<double>()[row]) : "";
    case Type::Integer:
        return column_type == Type::BigNumber ? decimal_misfit(Decimal(values.values<std::int64_t>()[row]), column)
                                              : "";
    case Type::Date:
    case Type::Timestamp:
        return is_temporal(column_type) ? instant_misfit(values.values<Instant>()[row], column) : "";
    default:
        return {};
    }
}

} // namespace

void find_misfits(const Column& values, const ColumnInfo& column, Faults& faults) {
    const Type column_type = exact_field(column).type;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (std::string reason = misfit(values, row, column, column_type); !reason.empty()) {
            faults.push_back({row, column.name, std::move(reason)});
        }
    }
}

} // namespace lather
