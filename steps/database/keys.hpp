// What the steps that find a table's rows by key have in common.
#pragma once

#include "engine/data/compare.hpp"
#include "engine/database/kettle_names.hpp"
#include "engine/database/keyed_table.hpp"
#include "engine/step/step.hpp"

namespace lather {

struct KeyOption {
    std::string field;
    std::string column;
    KeyTest test = KeyTest::Equal;
    std::string second_field;
};

/// The <lookup> element's table and keys.
struct LookupOptions {
    std::string schema;
    std::string table;
    std::vector<KeyOption> keys;

    void describe(Spec& spec);
    /// With columns that have only their names.
    std::vector<KeyCondition> bind(const Schema& input) const;
};

/// Gives each item's column, which has only the name that the user typed, its description.
template <class Item> std::vector<Item> resolved(std::vector<Item> items, const NamedTable& table) {
    for (Item& item : items) {
        item.column = table.column(item.column.name);
    }
    return items;
}

/// How to read a column that meets values of the type `other`.
Field stored_field_for(const ColumnInfo& column, Type other, bool timestamps = true);

/// Tells whether a column's stored values differ from incoming ones.
class ChangeTest {
public:
    /// How a text column meets a number: by spelling the number, or by parsing the text.
    enum class Text : std::uint8_t { Spelled, Parsed };

    ChangeTest(const ColumnInfo& column, const Field& incoming, const Conventions& conventions,
               Text text = Text::Spelled);

    /// How to read the column.
    const Field& stored_field() const { return stored_; }
    /// Sets the flag of each row that differs. A value that does not convert differs, and is left to the database.
    void mark(const Column& stored, const Column& incoming, std::vector<Flag>& changed) const;

private:
    Field stored_;
    bool parses_;
    Comparison differs_;
};

/// For each of `rows` rows, the place of its first match, or no_row.
RowList first_matches(const RowList& origins, std::size_t rows);
/// The row at which each of a KeyTable's numbers from `first_new` on first comes.
RowList first_occurrences(const RowList& numbers, std::size_t first_new = 0);

/// What a KeyTable for one batch may take for speed's sake.
inline constexpr std::size_t key_table_memory = std::size_t{8} << 20;

} // namespace lather
