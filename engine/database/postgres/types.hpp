// PostgreSQL's types, and its spelling of their values.
#pragma once

#include "engine/database/database.hpp"

#include <libpq-fe.h>

namespace lather::postgres {

/// A type that is not built in has its number as its name, which only the server can resolve.
ColumnInfo column_of(std::string name, Oid type, int modifier);
std::vector<ColumnInfo> columns_of(const PGresult* result);

/// The type in which a value is sent. Unless `definite`, texts and times have none, and take that of their place.
Oid parameter_type(Type type, bool definite);
std::string_view type_name_of(Oid type);

/// Unescaped. A time has the offset that makes it right both with and without a zone.
void append_value(std::string& text, const Column& column, std::size_t row, const Zone& zone);
/// The whole column as an array's text.
std::string array_text(const Column& column, const Zone& zone);

} // namespace lather::postgres
