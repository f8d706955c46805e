// What a database says of a column, in JDBC's terms, and the Field that it becomes.
#pragma once

#include "engine/data/faults.hpp"
#include "engine/value/field.hpp"

namespace lather {

/// The codes of java.sql.Types.
enum class SqlType : std::int16_t {
    Bit = -7,
    TinyInt = -6,
    SmallInt = 5,
    Integer = 4,
    BigInt = -5,
    Float = 6,
    Real = 7,
    Double = 8,
    Numeric = 2,
    Decimal = 3,
    Char = 1,
    VarChar = 12,
    LongVarChar = -1,
    Date = 91,
    Time = 92,
    Timestamp = 93,
    Binary = -2,
    VarBinary = -3,
    LongVarBinary = -4,
    Null = 0,
    Other = 1111,
    JavaObject = 2000,
    Distinct = 2001,
    Struct = 2002,
    Array = 2003,
    Blob = 2004,
    Clob = 2005,
    Ref = 2006,
    DataLink = 70,
    Boolean = 16,
    RowId = -8,
    NChar = -15,
    NVarChar = -9,
    LongNVarChar = -16,
    NClob = 2011,
    SqlXml = 2009,
    RefCursor = 2012,
    TimeWithZone = 2013,
    TimestampWithZone = 2014,
};

/// Throws an Error for a number that is no code of java.sql.Types.
SqlType sql_type_of_code(std::int64_t code);
/// As Java spells it: "VARCHAR", "TIMESTAMP_WITH_TIMEZONE".
std::string_view sql_type_name(SqlType type);

/// One column of a table or of a result.
struct ColumnInfo {
    std::string name;
    SqlType type = SqlType::VarChar;
    int precision = -1; ///< characters, bytes or digits; -1 if not limited
    int scale = -1;     ///< digits after the point, or of a second; -1 if not fixed
    bool nullable = true;
    bool key = false;         ///< part of the primary key; known only for tables
    bool has_default = false; ///< an insert may leave it out; known only for tables
    bool is_unsigned = false;
    std::string type_name; ///< the database's own word, such as "int4"
};

/// From SQL's spelling in any case, such as "decimal(10, 2)" or "DOUBLE PRECISION". Nothing for an unknown type.
std::optional<ColumnInfo> parse_column_type(std::string_view spelling);

/// Lather's own mapping: every decimal is a BigNumber, precision becomes the length, and scale the precision.
/// Types with no counterpart, such as ARRAY, are read as their text.
Field exact_field(const ColumnInfo& column);

/// Kettle's mapping, where a short decimal is an Integer or a Number, and TIMESTAMP is a Date unless `timestamps`.
Field kettle_field(const ColumnInfo& column, bool timestamps = true);

/// The column that holds a field's values without loss.
ColumnInfo column_for(const Field& field);

/// Adds a fault for each value that `column` would refuse, cut or round: a null, too long a text, too many digits.
void find_misfits(const Column& values, const ColumnInfo& column, Faults& faults);

} // namespace lather
