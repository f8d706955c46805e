#include "steps/database/keys.hpp"

namespace lather {

Field stored_field_for(const ColumnInfo& column, Type other, bool timestamps) {
    Field field = kettle_field(column, timestamps || other == Type::Timestamp);
    // MySQL's TINYINT(1) holds any small number.
    field.type = column.type == SqlType::Bit && is_numeric(other) ? Type::Integer : field.type;
    // Nothing is rounded on the way to a BigNumber, or before it is compared with one.
    field.type = is_numeric(field.type) && other == Type::BigNumber ? Type::BigNumber : field.type;
    return field;
}

void LookupOptions::describe(Spec& spec) {
    spec.expanded("lookup/schema", schema, "The table's schema.");
    spec.expanded("lookup/table", table, "The table.");
    spec.list("lookup/key", keys, "The tests that a table's row must all pass.", [&](KeyOption& key) {
        spec.text("field", key.column, "The table's column.");
        spec.choice("condition", key.test,
                    {{"=", KeyTest::Equal},
                     {"= ~NULL", KeyTest::EqualOrNull},
                     {"<>", KeyTest::NotEqual},
                     {"!=", KeyTest::NotEqual},
                     {"<", KeyTest::Less},
                     {"<=", KeyTest::LessOrEqual},
                     {">", KeyTest::Greater},
                     {">=", KeyTest::GreaterOrEqual},
                     {"LIKE", KeyTest::Like},
                     {"BETWEEN", KeyTest::Between},
                     {"IS NULL", KeyTest::IsNull},
                     {"IS NOT NULL", KeyTest::IsNotNull}},
                    "How the column is compared. With `= ~NULL`, a null matches a null.");
        spec.field("name", key.field, "The field that it is compared with.");
        spec.field("name2", key.second_field, "The upper end, for BETWEEN.");
    });
}

std::vector<KeyCondition> LookupOptions::bind(const Schema& input) const {
    if (table.empty()) {
        throw Error("no table is named");
    }
    if (keys.empty()) {
        throw Error("no keys are listed");
    }
    std::vector<KeyCondition> conditions;
    for (const KeyOption& key : keys) {
        conditions.push_back({{key.column},
                              key.test,
                              needs_value(key.test) ? input.index_of(key.field) : 0,
                              key.test == KeyTest::Between ? input.index_of(key.second_field) : 0});
    }
    return conditions;
}

ChangeTest::ChangeTest(const ColumnInfo& column, const Field& incoming, const Conventions& conventions, Text text)
    : stored_(stored_field_for(column, incoming.type)),
      parses_(text == Text::Parsed && stored_.type == Type::String && is_numeric(incoming.type)),
      differs_(parses_ ? incoming : stored_, Relation::NotEqual, parses_ ? stored_ : incoming, conventions) {}

void ChangeTest::mark(const Column& stored, const Column& incoming, std::vector<Flag>& changed) const {
    Faults faults;
    const std::vector<Flag> differing =
        parses_ ? differs_(incoming, stored, faults) : differs_(stored, incoming, faults);
    for (std::size_t row = 0; row < changed.size(); ++row) {
        changed[row] |= differing[row];
    }
    for (const Fault& fault : faults) {
        changed[fault.row] = 1;
    }
}

RowList first_matches(const RowList& origins, std::size_t rows) {
    RowList places(rows, no_row);
    for (auto place = static_cast<RowIndex>(origins.size()); place-- > 0;) {
        places[origins[place]] = place;
    }
    return places;
}

RowList first_occurrences(const RowList& numbers, std::size_t first_new) {
    RowList rows;
    for (RowIndex row = 0; row < numbers.size(); ++row) {
        if (numbers[row] == first_new + rows.size()) {
            rows.push_back(row);
        }
    }
    return rows;
}

} // namespace lather
