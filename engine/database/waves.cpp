// Which rows of a batch cannot affect each other. Two keys count as the same if any database might think so.
#include "engine/base/text.hpp"
#include "engine/data/key_table.hpp"
#include "engine/database/drivers.hpp"
#include "engine/database/keyed_table.hpp"
#include "engine/value/civil.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/iso.hpp"

#include <algorithm>

namespace lather {
namespace {

/// The key as the column would store it, or coarser. Throws ValueError where that is not known.
void append_stored_form(std::string& key, const Column& values, std::size_t row, const Field& column,
                        const Zone& zone) {
    std::string text;
    append_plain(text, values, row, zone);
    if (is_numeric(column.type)) {
        const int scale = column.type == Type::Integer ? 0 : column.precision;
        const Decimal number = iso::parse_decimal(text);
        (scale < 0 ? number : rescaled(number, scale, Rounding::Unnecessary)).normalised().append_to(key);
    } else if (is_temporal(column.type)) {
        const CivilTime time = zone.to_civil(iso::parse_instant(text, zone));
        if (column.type == Type::Date && second_of_day(time) != 0) {
            throw ValueError("the column may drop the day or the time");
        }
        iso::append_integer(key,
                            days_from_date(time.year, time.month, time.day) * seconds_per_day + second_of_day(time));
    } else if (column.type == Type::Boolean) {
        key += text == "Y" || (text != "N" && iso::parse_boolean(text)) ? '1' : '0';
    } else {
        key += trimmed(text);
    }
}

Column stored_forms(const Column& values, const Field& column, const Zone& zone) {
    if (values.type() == column.type && (column.type == Type::Integer || column.type == Type::Binary)) {
        return values;
    }
    ColumnBuilder forms(Type::String, values.size());
    std::string key;
    for (std::size_t row = 0; row < values.size(); ++row) {
        key.clear();
        if (!values.is_null(row)) {
            append_stored_form(key, values, row, column, zone);
        }
        forms.append(std::string_view(key));
    }
    return forms.finish();
}

RowList key_numbers(const std::vector<KeyCondition>& keys, const Batch& rows, const Zone& zone) {
    Schema schema;
    Batch forms(rows.rows());
    for (const KeyCondition& key : keys) {
        if (is_equality(key.test)) {
            const Field column = exact_field(key.column);
            forms.add(stored_forms(rows[key.source], column, zone));
            // A collation may ignore letter case and accents.
            schema.add({.name = column.name,
                        .type = forms.columns().back().type(),
                        .ordering = {.collator_strength = column.type == Type::String ? 0 : -1}});
        }
    }
    constexpr std::size_t memory_for_a_row = 256;
    return KeyTable(KeyEncoder(schema, all_indexes(schema), Conventions()), memory_for_a_row * rows.rows())
        .insert(forms);
}

bool spelled_alike(const std::vector<KeyCondition>& keys, const Batch& rows, RowIndex left, RowIndex right) {
    return std::ranges::all_of(keys, [&](const KeyCondition& key) {
        return !needs_value(key.test) || rows[key.source].at(left) == rows[key.source].at(right);
    });
}

} // namespace

/// A number for each row, such that rows with different numbers stay apart: each writes its own key and no other.
/// Nothing if any row might affect any other.
std::optional<RowList> KeyedTable::key_groups(const Batch& rows, bool inserting) {
    const auto keeps_its_value = [&](const KeyCondition& key) {
        const auto written =
            std::ranges::find(values_, key.column.name, [](const auto& each) { return each.column.name; });
        return !is_equality(key.test) || (written == values_.end() ? !inserting : written->source == key.source);
    };
    if (rows.rows() < 2 || std::ranges::none_of(keys_, is_equality, &KeyCondition::test) ||
        !std::ranges::all_of(keys_, keeps_its_value) || database_.traits_of(table_).order_shows) {
        return std::nullopt;
    }
    try {
        return key_numbers(keys_, rows, database_.zone());
    } catch (const ValueError&) {
        return std::nullopt;
    }
}

std::vector<RowList> KeyedTable::waves(const Batch& rows, bool inserting) {
    struct Latest {
        RowIndex row = no_row;
        std::size_t next_wave = 0;
    };
    const std::optional<RowList> groups = key_groups(rows, inserting);
    std::vector<Latest> latest(rows.rows());
    std::vector<RowList> waves;
    std::size_t first_open = 0;
    for (RowIndex row = 0; row < rows.rows(); ++row) {
        Latest& before = latest[groups ? (*groups)[row] : 0];
        const bool matches_nothing = std::ranges::any_of(keys_, [&](const KeyCondition& key) {
            return key.test == KeyTest::Equal && rows[key.source].is_null(row);
        });
        // A key that comes again finds its row, and can wait. One that is merely like another may be inserted,
        // and no later row may then get ahead of it.
        if (!groups || (before.row != no_row && !matches_nothing && !spelled_alike(keys_, rows, before.row, row))) {
            first_open = waves.size();
        }
        const std::size_t wave = matches_nothing ? first_open : std::max(first_open, before.next_wave);
        before = {row, wave + 1};
        waves.resize(std::max(waves.size(), wave + 1));
        waves[wave].push_back(row);
    }
    return waves;
}

void KeyedTable::in_runs(const Batch& rows, const std::function<std::vector<Flag>(const Batch&)>& look,
                         const std::function<void(std::size_t)>& write) {
    const RowList groups = key_groups(rows, true).value_or(RowList(rows.rows()));
    std::vector<std::size_t> written_in_run(rows.rows());
    std::size_t window = rows.rows();
    for (std::size_t first = 0, run = 1; first < rows.rows(); ++run) {
        const std::vector<Flag> writes = look(rows.slice(first, std::min(window, rows.rows() - first)));
        std::size_t count = 0;
        for (; count < writes.size() && written_in_run[groups[first + count]] != run; ++count) {
            written_in_run[groups[first + count]] = writes[count] != 0 ? run : 0;
        }
        write(count);
        first += count;
        window = count * 2;
    }
}

} // namespace lather
