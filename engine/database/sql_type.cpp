#include "engine/database/sql_type.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

struct Known {
    SqlType code;
    std::string_view name;
    Type type;
    std::string_view other_spellings; ///< each between bars
};

constexpr std::array known_types = std::to_array<Known>({
    {SqlType::Bit, "BIT", Type::Boolean},
    {SqlType::Boolean, "BOOLEAN", Type::Boolean, "|BOOL|"},
    {SqlType::TinyInt, "TINYINT", Type::Integer},
    {SqlType::SmallInt, "SMALLINT", Type::Integer, "|INT2|"},
    {SqlType::Integer, "INTEGER", Type::Integer, "|INT|INT4|MEDIUMINT|"},
    {SqlType::BigInt, "BIGINT", Type::Integer, "|INT8|"},
    {SqlType::Float, "FLOAT", Type::Number},
    {SqlType::Real, "REAL", Type::Number, "|FLOAT4|"},
    {SqlType::Double, "DOUBLE", Type::Number, "|DOUBLE PRECISION|FLOAT8|"},
    {SqlType::Numeric, "NUMERIC", Type::BigNumber, "|NUMBER|"},
    {SqlType::Decimal, "DECIMAL", Type::BigNumber, "|DEC|MONEY|"},
    {SqlType::Char, "CHAR", Type::String, "|CHARACTER|"},
    {SqlType::VarChar, "VARCHAR", Type::String, "|TEXT|STRING|VARCHAR2|CHARACTER VARYING|"},
    {SqlType::LongVarChar, "LONGVARCHAR", Type::String},
    {SqlType::NChar, "NCHAR", Type::String},
    {SqlType::NVarChar, "NVARCHAR", Type::String, "|NVARCHAR2|"},
    {SqlType::LongNVarChar, "LONGNVARCHAR", Type::String},
    {SqlType::Clob, "CLOB", Type::String},
    {SqlType::NClob, "NCLOB", Type::String},
    {SqlType::Date, "DATE", Type::Date},
    {SqlType::Time, "TIME", Type::Date},
    {SqlType::TimeWithZone, "TIME_WITH_TIMEZONE", Type::Date, "|TIME WITH TIME ZONE|TIMETZ|"},
    {SqlType::Timestamp, "TIMESTAMP", Type::Timestamp, "|DATETIME|TIMESTAMP WITHOUT TIME ZONE|"},
    {SqlType::TimestampWithZone, "TIMESTAMP_WITH_TIMEZONE", Type::Timestamp, "|TIMESTAMP WITH TIME ZONE|TIMESTAMPTZ|"},
    {SqlType::Binary, "BINARY", Type::Binary},
    {SqlType::VarBinary, "VARBINARY", Type::Binary, "|BYTEA|"},
    {SqlType::LongVarBinary, "LONGVARBINARY", Type::Binary},
    {SqlType::Blob, "BLOB", Type::Binary},
    {SqlType::Null, "NULL", Type::String},
    {SqlType::Other, "OTHER", Type::String},
    {SqlType::JavaObject, "JAVA_OBJECT", Type::String},
    {SqlType::Distinct, "DISTINCT", Type::String},
    {SqlType::Struct, "STRUCT", Type::String},
    {SqlType::Array, "ARRAY", Type::String},
    {SqlType::Ref, "REF", Type::String},
    {SqlType::DataLink, "DATALINK", Type::String},
    {SqlType::RowId, "ROWID", Type::String},
    {SqlType::SqlXml, "SQLXML", Type::String},
    {SqlType::RefCursor, "REF_CURSOR", Type::String},
});

const Known& known(std::int64_t code) {
    const auto* found =
        std::ranges::find(known_types, code, [](const Known& each) { return static_cast<std::int64_t>(each.code); });
    if (found == known_types.end()) {
        throw Error(fmt::format("{} is no type code of java.sql.Types", code));
    }
    return *found;
}

const Known& known(SqlType type) {
    return known(static_cast<std::int64_t>(type));
}

/// Kettle picks the narrowest type that it thinks holds the digits.
void choose_kettle_number(Field& field, bool is_decimal) {
    constexpr int implausible = 126;
    constexpr int digits_of_number = 15;
    constexpr int digits_of_integer = 18;
    field.length = field.length >= implausible ? -1 : field.length;
    field.precision = field.precision >= implausible ? -1 : field.precision;
    if (is_decimal && field.length < 0) {
        field.type = Type::BigNumber;
    } else if (is_decimal && field.precision == 0) {
        field.type = field.length <= digits_of_integer ? Type::Integer : Type::BigNumber;
    } else {
        field.type = std::max(field.length, field.precision) > digits_of_number ? Type::BigNumber : Type::Number;
    }
}

int kettle_integer_length(SqlType type) {
    switch (type) {
    case SqlType::TinyInt:
        return 2;
    case SqlType::SmallInt:
        return 4;
    case SqlType::Integer:
        return 9;
    default:
        return 15;
    }
}

} // namespace

SqlType sql_type_of_code(std::int64_t code) {
    return known(code).code;
}

std::string_view sql_type_name(SqlType type) {
    return known(type).name;
}

std::optional<ColumnInfo> parse_column_type(std::string_view spelling) {
    const std::size_t open = spelling.find('(');
    const std::string word = ascii_upper(trimmed(spelling.substr(0, open)));
    const auto* found = std::ranges::find_if(known_types, [&](const Known& each) {
        return each.name == word || each.other_spellings.find('|' + word + '|') != std::string_view::npos;
    });
    if (found == known_types.end()) {
        return std::nullopt;
    }
    ColumnInfo column{.type = found->code, .type_name = word};
    if (open == std::string_view::npos) {
        return column;
    }
    const std::size_t close = spelling.find(')', open);
    const std::vector<std::string_view> sizes = split(spelling.substr(open + 1, close - open - 1), ',');
    const std::optional<std::int64_t> first = parse_whole_number(sizes.front());
    const std::optional<std::int64_t> second = sizes.size() > 1 ? parse_whole_number(sizes.back()) : 0;
    if (close == std::string_view::npos || sizes.size() > 2 || !first || !second) {
        return std::nullopt;
    }
    (is_temporal(found->type) ? column.scale : column.precision) = static_cast<int>(*first);
    if (found->type == Type::BigNumber || sizes.size() > 1) {
        column.scale = static_cast<int>(*second);
    }
    return column;
}

Field exact_field(const ColumnInfo& column) {
    Field field{.name = column.name,
                .type = known(column.type).type,
                .length = column.precision > 0 ? column.precision : -1,
                .precision = column.scale,
                .nullable = column.nullable,
                .key = column.key};
    constexpr int digits_of_milliseconds = 3;
    if (column.type == SqlType::BigInt && column.is_unsigned) {
        field.type = Type::BigNumber;
    } else if (field.type == Type::Date && column.scale > digits_of_milliseconds) {
        field.type = Type::Timestamp;
    } else if (field.type == Type::Number && column.scale == 0) {
        field.precision = -1;
    }
    return field;
}

Field kettle_field(const ColumnInfo& column, bool timestamps) {
    Field field = exact_field(column);
    switch (known(column.type).type) {
    case Type::Integer:
        field.length = kettle_integer_length(column.type) + (field.type == Type::BigNumber ? 1 : 0);
        field.precision = 0;
        break;
    case Type::Number:
    case Type::BigNumber:
        choose_kettle_number(field, field.type == Type::BigNumber);
        break;
    case Type::Timestamp:
        field.type = timestamps ? Type::Timestamp : Type::Date;
        field.length = column.scale;
        field.precision = -1;
        break;
    case Type::String:
        field.precision = -1;
        break;
    default:
        field.type = known(column.type).type;
        field.length = field.precision = -1;
    }
    return field;
}

ColumnInfo column_for(const Field& field) {
    ColumnInfo column{.name = field.name,
                      .precision = field.length,
                      .scale = field.precision,
                      .nullable = field.nullable,
                      .key = field.key};
    switch (field.type) {
    case Type::Integer:
        column.type = SqlType::BigInt;
        break;
    case Type::Number:
        column.type = SqlType::Double;
        break;
    case Type::BigNumber:
        column.type = SqlType::Decimal;
        break;
    case Type::Boolean:
        column.type = SqlType::Boolean;
        break;
    case Type::Date:
    case Type::Timestamp:
        column.type = SqlType::Timestamp;
        column.precision = column.scale = -1;
        break;
    case Type::Binary:
        column.type = SqlType::VarBinary;
        break;
    default:
        column.type = SqlType::VarChar;
    }
    return column;
}

} // namespace lather
