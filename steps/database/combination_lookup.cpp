#include "engine/data/key_table.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/default_masks.hpp"
#include "engine/value/hash_code.hpp"
#include "steps/database/key_source.hpp"
#include "steps/database/keys.hpp"
#include "steps/database/writer_step.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    std::string connection;
    std::string schema;
    std::string table;
    std::int64_t commit_size = 0;
    std::vector<KeyOption> keys;
    KeySource key;
    bool replaces = false;
    bool hashes = false;
    std::string hash_column;
    std::string update_column;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.expanded("schema", schema, "The table's schema.");
        spec.expanded("table", table, "The table of combinations.");
        spec.integer("commit", commit_size,
                     "How many rows make a transaction; with 0, every row that was written stays.");
        spec.list("fields/key", keys, "What makes a combination.", [&](KeyOption& each) {
            spec.field("name", each.field, "The incoming field.");
            spec.text("lookup", each.column, "Its column.");
        });
        key.describe(spec);
        spec.flag("replace", replaces, "Takes the combination's fields out of the rows.");
        spec.flag("crc", hashes, "Stores a hash of each combination, for an index to find it by.");
        spec.text("crcfield", hash_column, "The column for that hash.");
        spec.text("last_update_field", update_column, "A column for the time at which a combination was added.");
    }

    Schema added(const Environment& environment) const {
        if (key.column.empty() || table.empty() || keys.empty()) {
            throw Error("the table, its technical key and the combination's fields must all be named");
        }
        constexpr int length = 10;
        return Schema({made_field(key.column, Type::Integer, environment.conventions(), length, 0)});
    }
};

/// Kettle's, so that both programs can fill one table: the fields' Java hash codes, combined by exclusive or.
Column hashes_of(const Batch& values) {
    std::vector<std::int64_t> hashes(values.rows());
    for (const Column& column : values.columns()) {
        with_storage(column.type(), [&]<class T>(std::type_identity<T>) {
            for (std::size_t row = 0; row < values.rows(); ++row) {
                std::int64_t hash = column.is_null(row) ? hash_code_of_null(column.type())
                                                        : hash_code(column.values<T>()[row], column.type());
                hash ^= column.type() == Type::Integer && !column.is_null(row) ? hash >> 32 : 0;
                hashes[row] = static_cast<std::int32_t>(hashes[row] ^ hash);
            }
        });
    }
    return {Type::Integer, std::move(hashes)};
}

class CombinationLookup final : public WriterStep {
public:
    CombinationLookup(const Options& options, Binding& binding)
        : WriterStep(options.connection, options.commit_size, binding, options.added(binding)), options_(options),
          environment_(binding) {
        for (const KeyOption& key : options.keys) {
            sources_.push_back(input().index_of(key.field));
        }
        for (std::size_t index = 0; index < input().size(); ++index) {
            if (!options.replaces || std::ranges::count(sources_, index) == 0) {
                kept_.push_back(index);
            }
        }
        Schema output = input().select(kept_);
        output.add(options.added(binding));
        binding.set_output(std::move(output));
    }

private:
    void prepare(Database& database, Context& /*context*/, bool has_rows) override {
        if (!has_rows) {
            return;
        }
        const NamedTable table(database, options_.schema, options_.table);
        std::vector<KeyCondition> conditions;
        std::vector<Assignment> values;
        for (const KeyOption& key : options_.keys) {
            conditions.push_back({table.column(key.column), KeyTest::EqualOrNull, values.size()});
            values.push_back({conditions.back().column, values.size()});
        }
        if (options_.hashes) {
            conditions.push_back({table.column(options_.hash_column), KeyTest::Equal, values.size()});
            values.push_back({conditions.back().column, values.size()});
        }
        if (!options_.update_column.empty()) {
            values.push_back({table.column(options_.update_column), values.size()});
        }
        table_.emplace(database, table.sql(), std::move(conditions), std::move(values));
        selection_ = {{table.column(options_.key.column)}, options_.added(environment_)};
        pace_ = pace_for(database, table.sql());
    }

    Pace pace(Database& /*database*/, const Batch& /*rows*/) override { return pace_; }

    Written write(Database& database, const Batch& rows) override {
        const Schema fields = without_ordering(input().select(sources_));
        const Batch all = rows.select(sources_);
        const RowList numbers =
            KeyTable(KeyEncoder(fields, all_indexes(fields), environment_.conventions()), key_table_memory).insert(all);
        const Batch distinct = all.take(first_occurrences(numbers));
        Batch values = link().parameters(distinct, fields);
        if (options_.hashes) {
            Batch plain(distinct.rows());
            for (const Column& column : distinct.columns()) {
                plain.add(environment_.nulls_of(column));
            }
            values.add(hashes_of(plain));
        }
        values.add(Column::repeated(Type::Date, current_instant(), values.rows()));

        Written written{Batch(rows.rows())};
        written.added.add(keys_of(database, values, written.counts).take(numbers));
        return written;
    }

    Column keys_of(Database& database, const Batch& values, Counters& counts) {
        ColumnBuilder keys(Type::Integer, values.rows());
        Batch window;
        Column found;
        table_->in_runs(
            values,
            [&](const Batch& next) {
                window = next;
                const Matches matches = table_->find(window, selection_);
                found = matches.rows[0].take(first_matches(matches.origins, window.rows()));
                std::vector<Flag> missing(found.null_flags().begin(), found.null_flags().end());
                missing.resize(window.rows());
                return missing;
            },
            [&](std::size_t count) {
                const RowList missing = rows_where(found.slice(0, count).null_flags());
                const Column made = options_.key.insert(database, *table_, selection_.columns[0], options_.schema,
                                                        window.take(missing), environment_);
                for (std::size_t row = 0, next = 0; row < count; ++row) {
                    found.is_null(row) ? keys.append_from(made, next++) : keys.append_from(found, row);
                }
                counts.input += static_cast<std::int64_t>(count);
                counts.output += std::ssize(missing);
            });
        return keys.finish();
    }

    Batch output_of(Batch rows, const Batch& added) const override {
        rows = rows.select(kept_);
        rows.add(added);
        return rows;
    }

    std::optional<TableDesign> design() const override {
        TableDesign table{.schema = options_.schema,
                          .table = options_.table,
                          .technical_key = options_.key.column,
                          .key_is_generated = options_.key.method() == KeySource::Method::Generated};
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            table.add(options_.keys[index].column, input()[sources_[index]]);
            table.indexed.push_back(options_.keys[index].column);
        }
        if (options_.hashes) {
            table.add(options_.hash_column, {.type = Type::Integer});
            table.indexed = {options_.hash_column};
        }
        if (!options_.update_column.empty()) {
            table.add(options_.update_column, {.type = Type::Date});
        }
        return table;
    }

    const Options& options_;
    const Environment& environment_;
    std::vector<std::size_t> sources_;
    std::vector<std::size_t> kept_;
    std::optional<KeyedTable> table_;
    Selection selection_;
    Pace pace_ = Pace::Bulk;
};

} // namespace

StepType combination_lookup_type() {
    return step_type<CombinationLookup, Options>({
        .id = "CombinationLookup",
        .title = "Combination lookup/update",
        .summary = "Adds the technical key of each row's combination of fields, storing the combinations that are new.",
        .notes = "A null matches a null. The distinct combinations of a batch are looked up together, so the cache "
                 "settings have no effect. New keys are given in the order of the rows.",
        .error_code = "CBL001",
    });
}

} // namespace lather
