#include "steps/database/keyed_writer.hpp"

#include "engine/base/text.hpp"
#include "engine/data/row_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace lather {
namespace {

RowList picked(const RowList& rows, const RowList& places) {
    RowList result;
    result.reserve(places.size());
    for (const RowIndex place : places) {
        result.push_back(rows[place]);
    }
    return result;
}

} // namespace

void KeyedWriterOptions::describe(Spec& spec) {
    describe_connection(spec, connection);
    spec.integer("commit", commit_size, "How many rows make a transaction; with 0, every row that was written stays.");
    lookup.describe(spec);
}

void KeyedWriterOptions::describe_values(Spec& spec, bool choose_updated) {
    spec.list("lookup/value", values, "The columns to write.", [&](Value& value) {
        spec.text("name", value.column, "The column.");
        spec.field("rename", value.field, "The field that fills it; the column's name if empty.");
        if (choose_updated) {
            spec.flag("update", value.updated, "Whether an update sets it too, or only an insert.");
        }
    });
}

/// Some rows on their way to the database.
struct KeyedWriter::Work {
    Batch values;
    std::vector<Request> requests;
    std::vector<Flag> found;
    Written written;
};

KeyedWriter::KeyedWriter(const KeyedWriterOptions& options, Binding& binding, const Schema& added,
                         std::string_view table_field)
    : WriterStep(options.connection, options.commit_size, binding, added), options_(options),
      conventions_(binding.conventions()), reports_found_(!added.empty()) {
    if (!binding.has_input()) {
        return;
    }
    LookupOptions lookup = options.lookup;
    if (!table_field.empty()) {
        lookup.table = table_field;
        table_field_ = input().index_of(table_field);
        spell_table_ = Converter::formatter(input()[table_field_], conventions_);
    }
    keys_ = lookup.bind(input());
    for (const KeyedWriterOptions::Value& value : options.values) {
        if (std::ranges::any_of(values_, [&](const auto& each) { return same_name(each.column.name, value.column); })) {
            throw Error("column " + in_quotes(value.column) + " is written twice");
        }
        values_.push_back(
            {{value.column}, input().index_of(value.field.empty() ? value.column : value.field), value.updated});
    }
}

KeyedWriter::Destination& KeyedWriter::destination(Database& database, const std::string& name) {
    if (const auto found = destinations_.find(name); found != destinations_.end()) {
        return found->second;
    }
    const NamedTable table(database, options_.lookup.schema, name);
    const std::vector<Assignment> values = resolved(values_, table);
    Destination made{table.sql(), KeyedTable(database, table.sql(), resolved(keys_, table), values)};
    for (const Assignment& value : values) {
        if (value.updated) {
            const ChangeTest test(value.column, link().parameter_field(input()[value.source]), conventions_);
            made.selection.columns.push_back(value.column);
            made.selection.fields.add(test.stored_field());
            made.tests.emplace_back(value.source, test);
        }
    }
    return destinations_.emplace(name, std::move(made)).first->second;
}

WriterStep::Pace KeyedWriter::pace(Database& database, const Batch& /*rows*/) {
    return spell_table_ ? Pace::Bulk : pace_for(database, destination(database, options_.lookup.table).sql);
}

WriterStep::Written KeyedWriter::write(Database& database, const Batch& rows) {
    Work work{
        link().parameters(rows, input()), requests(rows), std::vector<Flag>(rows.rows(), 1), {Batch(rows.rows())}};
    if (spell_table_) {
        for (const auto& [name, group] : group_by_text((*spell_table_)(rows[table_field_]))) {
            write_table(destination(database, name), group, work);
        }
    } else {
        RowList all(rows.rows());
        std::iota(all.begin(), all.end(), 0);
        write_table(destination(database, options_.lookup.table), all, work);
    }
    if (reports_found_) {
        work.written.added.add(Column(Type::Boolean, std::move(work.found)));
    }
    return std::move(work.written);
}

void KeyedWriter::write_table(Destination& destination, const RowList& rows, Work& work) const {
    const auto count = [&](Request request) {
        return static_cast<std::size_t>(
            std::ranges::count(rows, request, [&](RowIndex row) { return work.requests[row]; }));
    };
    // The order of deletes makes no difference.
    if (count(Request::Delete) == rows.size()) {
        write_wave(destination, rows, work);
        return;
    }
    const Batch values = work.values.take(rows);
    const bool inserting = count(Request::Insert) + count(Request::InsertIfMissing) + count(Request::Upsert) > 0;
    const std::vector<RowList> waves = destination.table.waves(values, inserting);
    constexpr std::size_t few_waves = 8;
    if (waves.size() > few_waves && count(Request::Update) == rows.size() && !destination.tests.empty()) {
        destination.table.update_each(values);
        work.written.counts.updated += std::ssize(rows);
        return;
    }
    for (const RowList& wave : waves) {
        write_wave(destination, picked(rows, wave), work);
    }
}

void KeyedWriter::write_wave(Destination& destination, const RowList& wave, Work& work) const {
    RowList looked_up;
    std::ranges::copy_if(wave, std::back_inserter(looked_up), [&](RowIndex row) {
        const Request request = work.requests[row];
        return request != Request::Nothing && request != Request::Insert && request != Request::Update &&
               request != Request::Delete;
    });
    const Batch asked = work.values.take(looked_up);
    const Matches matches = destination.table.find(asked, destination.selection);
    const RowList places = first_matches(matches.origins, asked.rows());
    std::vector<Flag> changed(asked.rows());
    for (std::size_t index = 0; index < destination.tests.size(); ++index) {
        const auto& [source, test] = destination.tests[index];
        test.mark(matches.rows[index].take(places), asked[source], changed);
    }

    RowList inserts;
    RowList updates;
    RowList deletes;
    std::size_t next = 0;
    for (const RowIndex row : wave) {
        const Request request = work.requests[row];
        const bool was_looked_up = next < looked_up.size() && looked_up[next] == row;
        const bool missing = was_looked_up && places[next] == no_row;
        const bool differs = !was_looked_up || changed[next] != 0;
        next += was_looked_up ? 1 : 0;
        work.found[row] = missing ? 0 : 1;
        if (request == Request::Insert ||
            (missing && (request == Request::InsertIfMissing || request == Request::Upsert))) {
            inserts.push_back(row);
        } else if (missing && request != Request::UpdateIfPresent) {
            work.written.faults.push_back(missing_key(work, row));
        } else if (request == Request::Delete || request == Request::DeleteExisting) {
            deletes.push_back(row);
        } else if (!missing && differs && request >= Request::Upsert && request <= Request::UpdateExisting) {
            updates.push_back(row);
        }
    }
    // In this order no row is let in by a unique value that a later one frees.
    destination.table.insert(work.values.take(inserts));
    destination.table.update(work.values.take(updates));
    destination.table.remove(work.values.take(deletes));
    work.written.counts.input += std::ssize(looked_up);
    work.written.counts.output += std::ssize(inserts);
    work.written.counts.updated += std::ssize(updates) + std::ssize(deletes);
}

Fault KeyedWriter::missing_key(const Work& work, RowIndex row) const {
    std::vector<std::size_t> sources;
    for (const KeyCondition& key : keys_) {
        if (needs_value(key.test)) {
            sources.push_back(key.source);
        }
    }
    return {row, join(input().select(sources).names(), ", "),
            "the table has no row with the key " + row_text(work.values.select(sources), row, conventions_)};
}

std::optional<TableDesign> KeyedWriter::design() const {
    if (spell_table_ || values_.empty()) {
        return std::nullopt;
    }
    TableDesign table{options_.lookup.schema, options_.lookup.table};
    for (const KeyCondition& key : keys_) {
        if (needs_value(key.test)) {
            table.add(key.column.name, input()[key.source]);
            table.indexed.push_back(key.column.name);
        }
    }
    for (const Assignment& value : values_) {
        table.add(value.column.name, input()[value.source]);
    }
    return table;
}

} // namespace lather
