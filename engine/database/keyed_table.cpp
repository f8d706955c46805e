#include "engine/database/keyed_table.hpp"

#include "engine/base/text.hpp"
#include "engine/data/map_values.hpp"
#include "engine/database/catalogue.hpp"
#include "engine/value/decimal_math.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

/// Fewer rows are not worth planning a join for.
constexpr std::size_t least_rows_joined = 8;

std::string select_list(const Dialect& dialect, const Selection& selection) {
    std::vector<std::string> names;
    for (const ColumnInfo& column : selection.columns) {
        names.push_back(dialect.quote(column.name));
    }
    return names.empty() ? "1" : join(names, ", ");
}

Schema fields_or_one(const Selection& selection) {
    return selection.columns.empty() ? Schema({{"found", Type::Integer}}) : selection.fields;
}

/// From the table, the derived table, the conditions and the assignments.
std::string_view joined_write(DatabaseKind kind, bool removing) {
    if (kind == DatabaseKind::MySQL) {
        return removing ? "DELETE {0} FROM {1} JOIN {0} ON {2}" : "UPDATE {1} JOIN {0} ON {2} SET {3}";
    }
    if (!removing) {
        return "UPDATE {0} SET {3} FROM {1} WHERE {2}";
    }
    return kind == DatabaseKind::SQLite ? "DELETE FROM {0} WHERE EXISTS (SELECT 1 FROM {1} WHERE {2})"
                                        : "DELETE FROM {0} USING {1} WHERE {2}";
}

/// Whole Numbers and BigNumbers as Integers, since a database uses an integer column's index only for those.
Column narrowed(const Column& values, const ColumnInfo& column) {
    if ((values.type() != Type::Number && values.type() != Type::BigNumber) ||
        exact_field(column).type != Type::Integer) {
        return values;
    }
    Faults fractions;
    const auto whole = [](const Decimal& value) { return to_integer(value, Rounding::Unnecessary); };
    Column integers =
        values.type() == Type::Number
            ? map_values<double>(
                  Type::Integer, fractions, [&](double each) { return whole(Decimal::from_double(each)); }, values)
            : map_values<Decimal>(Type::Integer, fractions, whole, values);
    return fractions.empty() ? integers : values;
}

} // namespace

/// Gathers the values that a statement uses, as parameters or as the columns of a derived table.
class KeyedTable::Operands {
public:
    Operands(const std::string& table, const Batch& rows, bool joined)
        : target{table}, values(rows.rows()), rows_(rows), joined_(joined) {}

    bool joined() const { return joined_; }

    /// Gives the SQL that stands for the value.
    std::string add(const ColumnInfo& column, std::size_t source) {
        target.columns.push_back(column);
        target.columns.back().key = false;
        values.add(narrowed(rows_[source], column));
        return joined_ ? fmt::format("lather_{}", values.width() - 1) : "?";
    }

    std::string add_key(const ColumnInfo& column, std::size_t source) {
        std::string sql = add(column, source);
        target.columns.back().key = true;
        return sql;
    }

    Batch parameters(const Database& database) const { return database.spelled_for(target.columns, values); }

    WriteTarget target;
    Batch values;

private:
    const Batch& rows_;
    bool joined_;
};

KeyedTable::KeyedTable(Database& database, std::string table, std::vector<KeyCondition> keys,
                       std::vector<Assignment> values)
    : database_(database), table_(std::move(table)), keys_(std::move(keys)), values_(std::move(values)) {}

std::string KeyedTable::conditions(Operands& operands) const {
    constexpr std::array<std::string_view, 12> words{
        "=", "=", "<>", "<", "<=", "<=", ">", ">=", "LIKE", "BETWEEN", "IS NULL", "IS NOT NULL"};
    std::vector<std::string> tests;
    for (const KeyCondition& key : keys_) {
        const std::string name = database_.dialect().quote(key.column.name);
        std::string test = fmt::format("{} {}", name, words.at(static_cast<std::size_t>(key.test)));
        if (needs_value(key.test)) {
            test += ' ' + operands.add_key(key.column, key.source);
        }
        if (key.test == KeyTest::Between) {
            test += " AND " + operands.add(key.column, key.second_source);
        } else if (key.test == KeyTest::LessOrEqualOrNull) {
            test = fmt::format("({} OR {} IS NULL)", test, name);
        } else if (key.test == KeyTest::EqualOrNull && !operands.joined()) {
            test = fmt::format("({} OR ({} IS NULL AND {} IS NULL))", test, name, operands.add(key.column, key.source));
        }
        tests.push_back(std::move(test));
    }
    return tests.empty() ? "1 = 1" : join(tests, " AND ");
}

std::string KeyedTable::assignments(Operands& operands) const {
    std::vector<std::string> parts;
    for (const Assignment& value : values_) {
        if (value.updated) {
            parts.push_back(database_.dialect().quote(value.column.name) + " = " +
                            operands.add(value.column, value.source));
        }
    }
    return join(parts, ", ");
}

bool KeyedTable::can_join(const Batch& rows) const {
    const auto matches_null = [&](const KeyCondition& key) {
        return key.test == KeyTest::EqualOrNull && std::ranges::count(rows[key.source].null_flags(), 1) > 0;
    };
    return rows.rows() >= least_rows_joined && std::ranges::any_of(keys_, is_equality, &KeyCondition::test) &&
           std::ranges::none_of(keys_, matches_null);
}

Matches KeyedTable::read(const std::string& sql, const Batch& parameters, const Schema& fields) {
    const std::unique_ptr<Cursor> cursor = database_.query_each(sql, parameters, TypeRules::Exact);
    cursor->read_as(fields);
    Batch rows = cursor->rest();
    return {std::move(rows), cursor->origins()};
}

Matches KeyedTable::find(const Batch& rows, const Selection& selection) {
    std::optional<Matches> joined = can_join(rows) ? find_by_join(rows, selection) : std::nullopt;
    return joined ? std::move(*joined) : find_each(rows, selection);
}

Matches KeyedTable::find_each(const Batch& rows, const Selection& selection) {
    if (rows.empty()) {
        return {BatchBuilder(fields_or_one(selection)).finish(), {}};
    }
    Operands operands(table_, rows, false);
    const std::string sql =
        fmt::format("SELECT {} FROM {} WHERE {}{}{}", select_list(database_.dialect(), selection), table_,
                    conditions(operands), selection.order_by.empty() ? "" : " ORDER BY ", selection.order_by);
    return read(database_.dialect().limited(sql, selection.most), operands.parameters(database_),
                fields_or_one(selection));
}

std::optional<Matches> KeyedTable::find_by_join(const Batch& rows, const Selection& selection) {
    Operands operands(table_, rows, true);
    const std::string on = conditions(operands);
    const std::optional<DerivedTable> derived = database_.as_table(operands.target, operands.values);
    if (!derived) {
        return std::nullopt;
    }
    Schema fields = fields_or_one(selection);
    const std::size_t width = fields.size();
    fields.add({"lather_row", Type::Integer});
    // Keys that match many rows each are better asked for one by one, with a limit.
    const std::size_t too_many = rows.rows() * 4;
    const Batch found =
        read(fmt::format("SELECT {}, lather_row FROM {} JOIN {} ON {} LIMIT {}",
                         select_list(database_.dialect(), selection), derived->sql, table_, on, too_many),
             derived->parameters, fields)
            .rows;
    if (found.rows() == too_many) {
        return std::nullopt;
    }
    // A join does not say which of several matches is the first, so those rows are asked for again.
    const std::span<const std::int64_t> owners = found[width].values<std::int64_t>();
    std::vector<Flag> seen(rows.rows());
    std::vector<Flag> several(rows.rows());
    for (const std::int64_t owner : owners) {
        several[owner] = std::exchange(seen[owner], 1);
    }
    const RowList again = rows_where(several);
    Matches matches = find_each(rows.take(again), selection);
    for (RowIndex& origin : matches.origins) {
        origin = again[origin];
    }
    RowList single;
    for (RowIndex row = 0; row < owners.size(); ++row) {
        if (several[owners[row]] == 0) {
            single.push_back(row);
            matches.origins.push_back(static_cast<RowIndex>(owners[row]));
        }
    }
    const Batch values({found.columns().begin(), found.columns().end() - 1}, found.rows());
    matches.rows = again.empty() ? values : Batch::concatenated(std::array{matches.rows, values.take(single)});
    return matches;
}

std::pair<WriteTarget, Batch> KeyedTable::insertion(const Batch& rows) const {
    Operands operands(table_, rows, false);
    for (const Assignment& value : values_) {
        operands.add(value.column, value.source);
    }
    return {std::move(operands.target), std::move(operands.values)};
}

void KeyedTable::insert(const Batch& rows) {
    if (!rows.empty()) {
        const auto [target, values] = insertion(rows);
        database_.insert(target, values);
    }
}

/// A join updates in an order of its own, in which a row might take a unique value that only a later row gives up.
bool KeyedTable::updates_unique_column() {
    if (!unique_columns_) {
        unique_columns_ = unique_columns(database_, table_);
    }
    return std::ranges::any_of(values_, [&](const Assignment& value) {
        const auto is_its_key = [&](const KeyCondition& key) { return key.column.name == value.column.name; };
        return value.updated && std::ranges::count(*unique_columns_, value.column.name) > 0 &&
               std::ranges::none_of(keys_, is_its_key);
    });
}

bool KeyedTable::write_by_join(const Batch& rows, bool removing) {
    if (!can_join(rows) || database_.traits_of(table_).order_shows || (!removing && updates_unique_column())) {
        return false;
    }
    Operands operands(table_, rows, true);
    const std::string set = removing ? "" : assignments(operands);
    const std::string on = conditions(operands);
    const std::optional<DerivedTable> derived = database_.as_table(operands.target, operands.values);
    if (!derived) {
        return false;
    }
    const std::string_view shape = joined_write(database_.dialect().kind(), removing);
    database_.execute_each(fmt::format(fmt::runtime(shape), table_, derived->sql, on, set), derived->parameters);
    return true;
}

void KeyedTable::update(const Batch& rows) {
    if (std::ranges::any_of(values_, &Assignment::updated) && !write_by_join(rows, false)) {
        update_each(rows);
    }
}

void KeyedTable::update_each(const Batch& rows) {
    if (rows.empty()) {
        return;
    }
    Operands operands(table_, rows, false);
    const std::string set = assignments(operands);
    const std::string where = conditions(operands);
    database_.execute_each(fmt::format("UPDATE {} SET {} WHERE {}", table_, set, where),
                           operands.parameters(database_));
}

void KeyedTable::remove(const Batch& rows) {
    if (rows.empty() || write_by_join(rows, true)) {
        return;
    }
    Operands operands(table_, rows, false);
    const std::string where = conditions(operands);
    database_.execute_each(fmt::format("DELETE FROM {} WHERE {}", table_, where), operands.parameters(database_));
}

} // namespace lather
