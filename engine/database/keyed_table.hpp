#pragma once

#include "engine/database/database.hpp"

namespace lather {

enum class KeyTest : std::uint8_t {
    Equal,
    EqualOrNull, ///< a null matches a null too
    NotEqual,
    Less,
    LessOrEqual,
    LessOrEqualOrNull, ///< a stored null passes too
    Greater,
    GreaterOrEqual,
    Like,
    Between,
    IsNull,
    IsNotNull
};

/// A test of a table's column against the batch's columns at `source` and, for Between, `second_source`.
struct KeyCondition {
    ColumnInfo column;
    KeyTest test = KeyTest::Equal;
    std::size_t source = 0;
    std::size_t second_source = 0;
};

/// A column that is written from the batch's column at `source`.
struct Assignment {
    ColumnInfo column;
    std::size_t source = 0;
    bool updated = true; ///< or else only inserted
};

/// What a lookup gives back.
struct Selection {
    std::vector<ColumnInfo> columns;
    Schema fields;         ///< how they are read
    std::string order_by;  ///< SQL that says which matches come first
    std::int64_t most = 1; ///< matches for each row
};

struct Matches {
    Batch rows;
    RowList origins; ///< the row that each answers; those of one row are together, in order
};

/// A table whose rows are found by key. A whole batch is one join where the keys and the database allow it, and
/// otherwise a pipeline of statements. Writes throw DatabaseError, and belong in write_sifting.
class KeyedTable {
public:
    /// `table` is SQL, as in a WriteTarget.
    KeyedTable(Database& database, std::string table, std::vector<KeyCondition> keys, std::vector<Assignment> values);

    /// Deals rows into groups such that looking up a whole group and then writing it, one group after another,
    /// has the result of doing so row by row. `inserting` says whether the writes include inserts.
    std::vector<RowList> waves(const Batch& rows, bool inserting);

    /// For work whose writes must keep the order of the rows. `look` is given the rows that are left, or the first of
    /// them, and says which it would write. `write` is then told how many of those it may go ahead with.
    void in_runs(const Batch& rows, const std::function<std::vector<Flag>(const Batch&)>& look,
                 const std::function<void(std::size_t)>& write);

    Matches find(const Batch& rows, const Selection& selection);
    void insert(const Batch& rows);
    /// The rows belong to one wave.
    void update(const Batch& rows);
    /// For any rows.
    void update_each(const Batch& rows);
    void remove(const Batch& rows);

    /// The columns that are inserted, and their values in `rows`.
    std::pair<WriteTarget, Batch> insertion(const Batch& rows) const;

private:
    class Operands;

    std::optional<RowList> key_groups(const Batch& rows, bool inserting);
    std::optional<Matches> find_by_join(const Batch& rows, const Selection& selection);
    Matches find_each(const Batch& rows, const Selection& selection);
    Matches read(const std::string& sql, const Batch& parameters, const Schema& fields);
    bool can_join(const Batch& rows) const;
    std::string conditions(Operands& operands) const;
    std::string assignments(Operands& operands) const;
    bool updates_unique_column();
    bool write_by_join(const Batch& rows, bool removing);

    Database& database_;
    std::string table_;
    std::vector<KeyCondition> keys_;
    std::vector<Assignment> values_;
    std::optional<std::vector<std::string>> unique_columns_;
};

constexpr bool needs_value(KeyTest test) {
    return test != KeyTest::IsNull && test != KeyTest::IsNotNull;
}

constexpr bool is_equality(KeyTest test) {
    return test == KeyTest::Equal || test == KeyTest::EqualOrNull;
}

} // namespace lather
