#include "steps/files/fast_dump.hpp"

#include "engine/value/iso.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace lather {
namespace {

void append_number(std::string& text, double number) {
    if (!std::isfinite(number)) {
        text += std::isnan(number) ? "NaN" : (number < 0 ? "-Infinity" : "Infinity");
        return;
    }
    const bool plain = number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) < 1e7);
    std::array<char, 32> buffer{};
    const auto notation = plain ? std::chars_format::fixed : std::chars_format::scientific;
    const std::string_view spelled(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, notation).ptr);
    const std::string_view digits = spelled.substr(0, spelled.find('e'));
    text.append(digits).append(digits.find('.') == std::string_view::npos ? ".0" : "");
    if (!plain) {
        text += 'E';
        iso::append_integer(text, iso::parse_integer(spelled.substr(digits.size() + 1)));
    }
}

void append_timestamp(std::string& text, const CivilTime& time) {
    iso::append_date_time(text, time, ' ');
    if (time.nanos == 0) {
        text += ".0";
    } else {
        text.erase(text.find_last_not_of('0') + 1);
    }
}

template <class T, class Append> Column spelled(const Column& values, Append append) {
    ColumnBuilder builder(Type::String, values.size());
    std::string text;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (values.is_null(row)) {
            builder.append_null();
        } else {
            text.clear();
            append(text, values.values<T>()[row]);
            builder.append(text);
        }
    }
    return builder.finish();
}

} // namespace

std::optional<Converter> fast_dump_formatter(Field field, const Conventions& conventions) {
    switch (field.type) {
    case Type::Number:
    case Type::BigNumber:
    case Type::Timestamp:
        return std::nullopt;
    case Type::Integer:
        field.format = {.mask = "0"};
        break;
    case Type::Date:
        field.format = {.mask = "EEE MMM dd HH:mm:ss zzz yyyy", .locale = "en_US"};
        break;
    case Type::Boolean:
        // From this length on, Kettle spells out true and false.
        field.length = 3;
        break;
    default:
        break;
    }
    return Converter::formatter(field, conventions);
}

Column fast_dump(const Column& values, const Zone& zone) {
    switch (values.type()) {
    case Type::Number:
        return spelled<double>(values, append_number);
    case Type::BigNumber:
        return spelled<Decimal>(values, [](std::string& text, const Decimal& number) { number.append_to(text); });
    case Type::Timestamp:
        return spelled<Instant>(values,
                                [&](std::string& text, Instant time) { append_timestamp(text, zone.to_civil(time)); });
    default:
        return values;
    }
}

} // namespace lather
