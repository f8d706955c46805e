// The pieces of SQL that differ between databases, or that hold values.
// While a statement is put together, a marker stands for each value, so a piece may be repeated or moved at will.
#pragma once

#include "gateway/semantic/model.hpp"
#include "gateway/semantic/query.hpp"

namespace lather::gateway {

/// SQL with a `?` for each value.
struct BoundSql {
    std::string sql;
    Parameters values;
};

enum class Grain : std::uint8_t { Year, Quarter, Month, Week, Day, Hour, Minute };

/// The type_name of a column whose stored values may be of another type than its own.
inline constexpr std::string_view any_type = "ANY";

/// Whether the value is a time other than midnight, which a DATE cannot hold.
bool has_time_of_day(const Value& value);

/// The value that `text` spells in a column of this type. Throws ValueError.
Value parse_column_value(const ModelQuery::Text& text, const ColumnInfo& column);

/// Writes the terms of one statement, and gathers its values.
class SqlTerms {
public:
    explicit SqlTerms(const Dialect& dialect) : dialect_(dialect) {}

    /// Stands for a model's parameter. The first calls of add_value must give the parameters' values, in order.
    std::string parameter(std::size_t index, const ColumnInfo& column) const;
    /// Gives the value's marker.
    std::string add_value(Value value, const ColumnInfo& column);

    /// `sql` in the form in which its values compare, sort and group rightly.
    std::string comparable(const std::string& sql, const ColumnInfo& column) const;
    /// The same for finding the values that equal an operand, in a form that leaves an index usable where it can.
    std::string searchable(const std::string& sql, const ColumnInfo& column) const;
    /// Stands for a value that is compared with a comparable().
    std::string operand(Value value, ColumnInfo column);
    /// Tests a comparable() as a filter that is no group says, before any negation.
    std::string test(const std::string& sql, const ColumnInfo& column, const ModelQuery::Filter& filter);
    /// Tests plain `sql` through an index where it can. Unknown may come out as false, so it must not be negated.
    std::string search(const std::string& sql, const ColumnInfo& column, const ModelQuery::Filter& filter);
    /// The start of the period that holds a comparable(), in that same form. Weeks start on Monday.
    std::string truncated(const std::string& sql, const ColumnInfo& column, Grain grain) const;
    /// `sql` rounded to the scale of a decimal column.
    std::string rounded(const std::string& sql, const ColumnInfo& column) const;

    BoundSql finish(std::string_view sql) const;

private:
    std::string like(const std::string& sql, const ColumnInfo& column, const ModelQuery::Filter& filter);

    Dialect dialect_;
    Parameters values_;
};

} // namespace lather::gateway
