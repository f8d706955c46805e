#include "engine/database/postgres/types.hpp"

#include "engine/base/text.hpp"
#include "engine/database/drivers.hpp"
#include "engine/value/civil.hpp"
#include "engine/value/digits.hpp"
#include "engine/value/iso.hpp"
#include "engine/value/reform.hpp"

#include <algorithm>
#include <array>

namespace lather::postgres {
namespace {

struct BuiltIn {
    Oid oid;
    std::string_view name;
    SqlType type;
};

constexpr std::array built_in = std::to_array<BuiltIn>({
    {16, "bool", SqlType::Boolean},          {17, "bytea", SqlType::Binary},
    {19, "name", SqlType::VarChar},          {20, "int8", SqlType::BigInt},
    {21, "int2", SqlType::SmallInt},         {23, "int4", SqlType::Integer},
    {25, "text", SqlType::VarChar},          {26, "oid", SqlType::BigInt},
    {114, "json", SqlType::Other},           {142, "xml", SqlType::SqlXml},
    {700, "float4", SqlType::Real},          {701, "float8", SqlType::Double},
    {1042, "bpchar", SqlType::Char},         {1043, "varchar", SqlType::VarChar},
    {1082, "date", SqlType::Date},           {1083, "time", SqlType::Time},
    {1114, "timestamp", SqlType::Timestamp}, {1184, "timestamptz", SqlType::TimestampWithZone},
    {1266, "timetz", SqlType::TimeWithZone}, {1560, "varbit", SqlType::Other},
    {1700, "numeric", SqlType::Numeric},     {2950, "uuid", SqlType::Other},
    {3802, "jsonb", SqlType::Other},
});

Oid oid_named(std::string_view name) {
    return std::ranges::find(built_in, name, &BuiltIn::name)->oid;
}

void append_instant(std::string& text, Instant instant, const Zone& zone) {
    CivilTime time = zone.to_civil(instant);
    const std::int64_t offset = zone.offset_at(instant) - (reform::was_skipped(instant) ? 0 : instant.skipped);
    const bool before_christ = time.year <= 0;
    time.year = before_christ ? 1 - time.year : time.year;
    iso::append_date_time(text, time, ' ');
    text += offset < 0 ? '-' : '+';
    CivilTime shift;
    set_second_of_day(shift, static_cast<unsigned>(magnitude_of(offset)));
    iso::append_time(text, shift);
    text.resize(text.size() - (shift.second != 0 ? 0 : shift.minute != 0 ? 3 : 6));
    text += before_christ ? " BC" : "";
}

} // namespace

ColumnInfo column_of(std::string name, Oid type, int modifier) {
    const auto* const found = std::ranges::find(built_in, type, &BuiltIn::oid);
    if (found == built_in.end()) {
        return {.name = std::move(name), .type = SqlType::Other, .type_name = std::to_string(type)};
    }
    ColumnInfo column{.name = std::move(name), .type = found->type, .type_name = std::string(found->name)};
    constexpr int header = 4;
    if (found->name.starts_with("time")) {
        column.scale = modifier >= 0 ? modifier : 6;
    } else if (found->name == "varbit" && modifier == 1) {
        column.type = SqlType::Bit;
    } else if (found->type == SqlType::Numeric && modifier >= header) {
        const int scale = (((modifier - header) & 0x7ff) ^ 0x400) - 0x400;
        column.precision = ((modifier - header) >> 16) - std::min(scale, 0);
        column.scale = std::max(scale, 0);
    } else if (found->name.ends_with("char") && modifier >= header) {
        column.precision = modifier - header;
    }
    return column;
}

std::vector<ColumnInfo> columns_of(const PGresult* result) {
    std::vector<ColumnInfo> columns;
    columns.reserve(PQnfields(result));
    for (int index = 0; index < PQnfields(result); ++index) {
        columns.push_back(column_of(PQfname(result, index), PQftype(result, index), PQfmod(result, index)));
    }
    return columns;
}

Oid parameter_type(Type type, bool definite) {
    switch (type) {
    case Type::Integer:
        return oid_named("int8");
    case Type::Number:
        return oid_named("float8");
    case Type::BigNumber:
        return oid_named("numeric");
    case Type::Boolean:
        return oid_named("bool");
    case Type::Binary:
        return oid_named("bytea");
    default:
        return definite ? oid_named(is_temporal(type) ? "timestamp" : "varchar") : 0;
    }
}

std::string_view type_name_of(Oid type) {
    return std::ranges::find(built_in, type, &BuiltIn::oid)->name;
}

void append_value(std::string& text, const Column& column, std::size_t row, const Zone& zone) {
    if (is_temporal(column.type())) {
        append_instant(text, column.values<Instant>()[row], zone);
    } else if (column.type() == Type::Binary) {
        text += "\\x" + to_hex(column.texts()[row]);
    } else if (column.type() == Type::String && column.texts()[row].find('\0') != std::string_view::npos) {
        throw ValueError(in_quotes(column.texts()[row]) + " has the character U+0000, which PostgreSQL cannot store");
    } else {
        append_plain(text, column, row, zone);
    }
}

std::string array_text(const Column& column, const Zone& zone) {
    std::string text = "{";
    std::string value;
    for (std::size_t row = 0; row < column.size(); ++row) {
        text += row == 0 ? "" : ",";
        if (column.is_null(row)) {
            text += "NULL";
            continue;
        }
        value.clear();
        append_value(value, column, row, zone);
        text += '"';
        for (const char each : value) {
            if (each == '"' || each == '\\') {
                text += '\\';
            }
            text += each;
        }
        text += '"';
    }
    return text + '}';
}

} // namespace lather::postgres
