// COPY in binary form, which spares the server all parsing, and in text form for the types that have no writer here.
#include "engine/data/map_values.hpp"
#include "engine/database/postgres/pipeline.hpp"
#include "engine/database/postgres/types.hpp"
#include "engine/value/civil.hpp"
#include "engine/value/digits.hpp"

#include "engine/value/reform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace lather::postgres {
namespace {

/// Small enough that the server works on one piece while the next is made.
constexpr std::size_t piece_bytes = std::size_t{32} * 1024;
constexpr std::int64_t days_to_2000 = 10'957;

template <class Number> void put(std::string& out, Number number) {
    const std::uint64_t swapped = __builtin_bswap64(static_cast<std::uint64_t>(number)) >> (64 - 8 * sizeof number);
    out.append(reinterpret_cast<const char*>(&swapped), sizeof number);
}

template <class Number> void put_cell(std::string& out, std::int64_t number) {
    if (number < std::numeric_limits<Number>::min() || number > std::numeric_limits<Number>::max()) {
        throw ValueError(fmt::format("{} is out of range for its column", number));
    }
    put(out, std::int32_t{sizeof(Number)});
    put(out, static_cast<Number>(number));
}

/// A numeric is digits in base 10,000, with the point between two of them.
void put_numeric(std::string& out, std::string_view plain) {
    const bool negative = plain.starts_with('-');
    plain.remove_prefix(negative ? 1 : 0);
    const auto whole = static_cast<int>(std::min(plain.find('.'), plain.size()));
    const int scale = std::max(static_cast<int>(plain.size()) - whole - 1, 0);
    const int whole_groups = (whole + 3) / 4;
    const int groups = whole_groups + (scale + 3) / 4;
    put(out, std::int32_t{8 + 2 * groups});
    for (const int word : {groups, whole_groups - 1, negative ? 0x4000 : 0, scale}) {
        put(out, static_cast<std::int16_t>(word));
    }
    for (int first = whole - whole_groups * 4; first < whole + scale; first += 4) {
        int group = 0;
        for (int place = first; place < first + 4; ++place) {
            const bool present = place >= 0 && place < whole + scale;
            group = group * 10 + (present ? plain[place < whole ? place : place + 1] - '0' : 0);
        }
        put(out, static_cast<std::int16_t>(group));
    }
}

using CellWriter = void (*)(std::string& out, const Column& column, std::size_t row, const Zone& zone);

template <class Number> void write_integer(std::string& out, const Column& column, std::size_t row, const Zone&) {
    put_cell<Number>(out, column.values<std::int64_t>()[row]);
}

void write_double(std::string& out, const Column& column, std::size_t row, const Zone& /*zone*/) {
    put_cell<std::int64_t>(out, std::bit_cast<std::int64_t>(column.values<double>()[row]));
}

void write_flag(std::string& out, const Column& column, std::size_t row, const Zone& /*zone*/) {
    put_cell<std::int8_t>(out, column.values<Flag>()[row]);
}

void write_bytes(std::string& out, const Column& column, std::size_t row, const Zone& /*zone*/) {
    put(out, static_cast<std::int32_t>(column.texts()[row].size()));
    out += column.texts()[row];
}

void write_numeric(std::string& out, const Column& column, std::size_t row, const Zone& zone) {
    std::string plain;
    append_value(plain, column, row, zone);
    put_numeric(out, plain);
}

void write_date(std::string& out, const Column& column, std::size_t row, const Zone& zone) {
    const CivilTime time = zone.to_civil(column.values<Instant>()[row]);
    put_cell<std::int32_t>(out, days_from_date(time.year, time.month, time.day) - days_to_2000);
}

void write_timestamp(std::string& out, const Column& column, std::size_t row, const Zone& zone) {
    const CivilTime time = zone.to_civil(column.values<Instant>()[row]);
    const std::int64_t days = days_from_date(time.year, time.month, time.day) - days_to_2000;
    put_cell<std::int64_t>(out, (days * seconds_per_day + second_of_day(time)) * 1'000'000 + time.nanos / 1000);
}

void write_instant(std::string& out, const Column& column, std::size_t row, const Zone& /*zone*/) {
    const Instant instant = column.values<Instant>()[row];
    put_cell<std::int64_t>(out,
                           (reform::iso_millis(instant) - days_to_2000 * millis_per_day) * 1000 + instant.nanos / 1000);
}

bool is_short(double number) {
    std::uint64_t digits = 0;
    return has_short_digits(std::abs(number), 2, digits) || has_short_digits(std::abs(number), 6, digits);
}

bool all_short(const Column& numbers) {
    return std::ranges::all_of(numbers.values<double>(), is_short);
}

/// An INSERT turns a Number into a numeric of 15 digits, so that 0.1 + 0.2 is stored as 0.3. COPY would keep all 17.
Batch rounded_as_inserted(const WriteTarget& target, Batch rows) {
    const auto round = [](double number) {
        if (!is_short(number)) {
            std::array<char, 32> text{};
            const auto written =
                std::to_chars(text.begin(), text.end(), number, std::chars_format::general, double_digits);
            std::from_chars(text.begin(), written.ptr, number);
        }
        return number;
    };
    Faults none;
    for (std::size_t index = 0; index < rows.width(); ++index) {
        if (rows[index].type() == Type::Number && target.columns[index].type == SqlType::Numeric) {
            rows.set(index, map_values<double>(Type::Number, none, round, rows[index]));
        }
    }
    return rows;
}

bool in_whole_microseconds(const Column& times) {
    return std::ranges::all_of(times.values<Instant>(), [](Instant time) { return time.nanos % 1000 == 0; });
}

/// Null if there is none.
CellWriter binary_writer(const Column& values, const ColumnInfo& column) {
    const Type given = values.type();
    const bool exact_time = is_temporal(given) && in_whole_microseconds(values);
    const bool integer = given == Type::Integer;
    switch (column.type) {
    case SqlType::BigInt:
        return integer && column.type_name == "int8" ? write_integer<std::int64_t> : nullptr;
    case SqlType::Integer:
        return integer ? write_integer<std::int32_t> : nullptr;
    case SqlType::SmallInt:
        return integer ? write_integer<std::int16_t> : nullptr;
    case SqlType::Double:
        return given == Type::Number ? write_double : nullptr;
    case SqlType::Numeric:
        return integer || given == Type::BigNumber || (given == Type::Number && all_short(values)) ? write_numeric
                                                                                                   : nullptr;
    case SqlType::Boolean:
        return given == Type::Boolean ? write_flag : nullptr;
    case SqlType::Char:
    case SqlType::VarChar:
        return given == Type::String ? write_bytes : nullptr;
    case SqlType::Binary:
        return given == Type::Binary ? write_bytes : nullptr;
    case SqlType::Date:
        return is_temporal(given) ? write_date : nullptr;
    case SqlType::Timestamp:
        return exact_time ? write_timestamp : nullptr;
    case SqlType::TimestampWithZone:
        return exact_time ? write_instant : nullptr;
    default:
        return nullptr;
    }
}

void append_binary_row(std::string& out, const Batch& rows, std::size_t row, const std::vector<CellWriter>& writers,
                       const Zone& zone) {
    put(out, static_cast<std::int16_t>(rows.width()));
    for (std::size_t index = 0; index < rows.width(); ++index) {
        rows[index].is_null(row) ? put(out, std::int32_t{-1}) : writers[index](out, rows[index], row, zone);
    }
}

void append_text_row(std::string& out, const Batch& rows, std::size_t row, const Zone& zone) {
    for (const Column& column : rows.columns()) {
        const std::size_t start = out.size();
        if (column.is_null(row)) {
            out += "\\N\t";
            continue;
        }
        append_value(out, column, row, zone);
        const auto is_special = [](char each) { return each == '\\' || each == '\t' || each == '\n' || each == '\r'; };
        if (std::any_of(out.begin() + static_cast<std::ptrdiff_t>(start), out.end(), is_special)) {
            const std::string raw = out.substr(start);
            out.resize(start);
            for (const char each : raw) {
                out += is_special(each) ? "\\" : "";
                out += each == '\n' ? 'n' : each == '\r' ? 'r' : each;
            }
        }
        out += '\t';
    }
    out.back() = '\n';
}

bool has_fraction(const Column& values) {
    if (values.type() == Type::Number) {
        return std::ranges::any_of(values.values<double>(), [](double each) { return std::trunc(each) != each; });
    }
    return std::ranges::any_of(values.values<Decimal>(), [](const Decimal& each) { return each.scale() > 0; });
}

void send_rows(Wire& wire, const Batch& rows, const std::vector<CellWriter>& writers) {
    using namespace std::string_view_literals;
    std::string out(writers.empty() ? "" : "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        writers.empty() ? append_text_row(out, rows, row, wire.owner().zone())
                        : append_binary_row(out, rows, row, writers, wire.owner().zone());
        if (out.size() >= piece_bytes || row + 1 == rows.rows()) {
            wire.check_sent(PQputCopyData(wire.handle(), out.data(), static_cast<int>(out.size())));
            wire.flush();
            out.clear();
        }
    }
}

} // namespace

bool can_copy(const WriteTarget& target, const Batch& rows) {
    for (std::size_t index = 0; index < rows.width(); ++index) {
        const Type given = rows[index].type();
        const Type wanted = exact_field(target.columns[index]).type;
        const bool rounded =
            wanted == Type::Integer && (given == Type::Number || given == Type::BigNumber) && has_fraction(rows[index]);
        const bool cast = given != wanted && (given == Type::Boolean || (wanted == Type::Boolean && is_numeric(given)));
        const bool spelled = given == Type::Number && wanted == Type::String;
        if (rounded || cast || spelled) {
            return false;
        }
    }
    return rows.width() > 0;
}

void copy_rows(Wire& wire, const std::string& table_and_columns, const WriteTarget& target, const Batch& rows) {
    const Batch values = rounded_as_inserted(target, rows);
    std::vector<CellWriter> writers;
    for (std::size_t index = 0; index < rows.width(); ++index) {
        writers.push_back(binary_writer(values[index], target.columns[index]));
    }
    if (std::ranges::count(writers, nullptr) > 0) {
        writers.clear();
    }
    const std::string sql = fmt::format("COPY {} FROM STDIN{}", table_and_columns, writers.empty() ? "" : " BINARY");
    wire.check_sent(PQsendQuery(wire.handle(), sql.c_str()));
    if (const Result answer = wire.receive(); PQresultStatus(answer.get()) != PGRES_COPY_IN) {
        wire.receive();
        throw wire.error_of(answer.get());
    }
    const char* refusal = nullptr;
    std::string reason;
    try {
        send_rows(wire, values, writers);
    } catch (const ValueError& error) {
        reason = error.what();
        refusal = reason.c_str();
    }
    wire.check_sent(PQputCopyEnd(wire.handle(), refusal));
    if (refusal != nullptr) {
        while (wire.receive()) {
        }
        throw ValueError(reason);
    }
    wire.finish_command();
}

} // namespace lather::postgres
