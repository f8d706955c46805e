#include "engine/base/variables.hpp"
#include "engine/data/key_table.hpp"
#include "engine/data/row_text.hpp"
#include "engine/database/sift.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/database/keys.hpp"
#include "steps/database/link.hpp"
#include "steps/joins/lookup_table.hpp"

#include "engine/base/text.hpp"

#include <algorithm>
#include <array>

namespace lather {
namespace {

constexpr std::string_view keep_types_variable = "KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI";

struct Options {
    struct Value {
        std::string column;
        std::string name;
        std::string fallback;
        Type type = Type::None;
    };

    std::string connection;
    bool caches = false;
    bool loads_all = false;
    std::int64_t cache_size = 0;
    LookupOptions lookup;
    std::vector<Value> values;
    std::string order_by;
    bool fails_on_several = false;
    bool drops_missing = false;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.flag("cache", caches, "Remembers the answer for each key.");
        spec.flag("cache_load_all", loads_all, "With the cache, reads the whole table at the first row.");
        spec.integer("cache_size", cache_size, "How many keys are remembered at least; 0 leaves it to Lather.");
        lookup.describe(spec);
        spec.list("lookup/value", values, "The columns to add.", [&](Value& value) {
            spec.text("name", value.column, "The column.");
            spec.text("rename", value.name, "The field's name; the column's if empty.");
            spec.text("default", value.fallback, "The value where no row is found.");
            spec.type("type", value.type, "The field's type, where the column's own is not taken.");
        });
        spec.expanded("lookup/orderby", order_by, "SQL that says which of several matches comes first.");
        spec.flag("lookup/fail_on_multiple", fails_on_several, "A key with several matches fails its row.");
        spec.flag("lookup/eat_row_on_failure", drops_missing, "Drops the rows whose key is not found.");
    }
};

/// Only its values tell the type of a SQLite column that declares none, such as a view's expression.
ColumnInfo typed_column(Database& database, const NamedTable& table, std::string_view name) {
    ColumnInfo column = table.column(name);
    if (database.dialect().kind() != DatabaseKind::SQLite) {
        return column;
    }
    const std::string quoted = database.dialect().quote(column.name);
    return database.describe("SELECT " + quoted + " FROM " + table.sql() + " WHERE " + quoted + " IS NOT NULL").at(0);
}

/// An answer is the columns' values, then how many rows matched: 1, 2 for more, or 0 for none.
class DatabaseLookup final : public Linked<BatchStep> {
public:
    DatabaseLookup(const Options& options, Binding& binding)
        : Linked(options.connection, binding), options_(options), input_(binding.input()),
          keys_(options.lookup.bind(input_)), has_error_hop_(binding.has_error_hop()),
          keeps_types_(binding.variables().is_on(keep_types_variable)) {
        for (const Options::Value& value : options.values) {
            added_.push_back(
                made_field(value.name.empty() ? value.column : value.name, value.type, binding.conventions()));
        }
        if (all_typed() && (keeps_types_ || added_.empty() || binding.run_facts().checking)) {
            binding.set_output(output_layout(binding));
        } else {
            binding.defer_output();
        }
    }

    std::optional<Schema> discover(Context& context) override {
        // A table that another step has yet to make cannot tell its types.
        if (all_typed() && !NamedTable::find(*link().turn(), options_.lookup.schema, options_.lookup.table)) {
            keeps_types_ = true;
        } else {
            describe_table(context);
        }
        return output_layout(context);
    }

    void process(const Batch& batch, Context& context) override {
        if (!table_) {
            describe_table(context);
        }
        Faults faults;
        Batch keys(batch.rows());
        for (const auto& [source, convert] : key_sources_) {
            keys.add(convert ? (*convert)(batch[source], faults) : batch[source]);
        }
        keys = link().parameters(keys, key_fields_);
        if (!loads_all()) {
            const Batch answers = ask(keys, faults, context);
            pass_on(batch, answers, std::move(faults), context);
            return;
        }
        if (!everything_) {
            load_all(context);
        }
        std::vector<Flag> sound(batch.rows(), 1);
        for (const Fault& fault : faults) {
            sound[fault.row] = 0;
        }
        context.reject(batch, std::move(faults));
        everything_->look_up(keys.filter(sound), batch.filter(sound), receiver(context));
    }

    void finish(Context& context) override {
        if (everything_) {
            everything_->finish(receiver(context));
        }
    }

private:
    bool all_typed() const { return std::ranges::count(added_, Type::None, &Field::type) == 0; }

    Schema output_layout(const Environment& environment) {
        Schema output = input_;
        fallback_ = Batch(1);
        for (std::size_t index = 0; index < added_.size(); ++index) {
            const std::string& text = options_.values[index].fallback;
            const Field plain{added_[index].name, added_[index].type};
            fallback_.add(Column::repeated(
                plain.type, text.empty() ? Value() : parse_constant(text, plain, environment.conventions()), 1));
            output.add(added_[index]);
        }
        return output;
    }

    void describe_table(const Context& context) {
        const Link::Turn database = link().turn();
        const NamedTable table(*database, options_.lookup.schema, options_.lookup.table);
        table_sql_ = table.sql();
        for (KeyCondition& key : keys_) {
            key.column = typed_column(*database, table, key.column.name);
            if (needs_value(key.test)) {
                key.source = add_key_source(key.source, key, context);
            }
            if (key.test == KeyTest::Between) {
                key.second_source = add_key_source(key.second_source, key, context);
            }
        }
        table_.emplace(*database, table_sql_, keys_, std::vector<Assignment>());
        selection_ = {.order_by = options_.order_by, .most = options_.fails_on_several ? 2 : 1};
        for (std::size_t index = 0; index < added_.size(); ++index) {
            selection_.columns.push_back(typed_column(*database, table, options_.values[index].column));
            Field stored = stored_field_for(selection_.columns.back(), keeps_types_ ? added_[index].type : Type::None,
                                            link().settings().timestamps);
            if (added_[index].type == Type::None || (!keeps_types_ && added_[index].type != stored.type)) {
                stored.name = added_[index].name;
                added_[index] = stored;
            }
            // As text, a number is not padded to its column's width.
            stored.format.mask = is_numeric(stored.type) ? default_mask(stored.type, context.conventions()) : "";
            convert_values_.emplace_back(stored, added_[index].type, context.conventions());
            selection_.fields.add(std::move(stored));
        }
    }

    /// A key is converted to its column's type, unless the database can compare the two as they are.
    std::size_t add_key_source(std::size_t source, const KeyCondition& key, const Context& context) {
        Field field = input_[source];
        const Type wanted = stored_field_for(key.column, field.type).type;
        const bool alike = field.type == wanted || (is_temporal(field.type) && is_temporal(wanted)) ||
                           (is_numeric(field.type) && is_numeric(wanted) && !loads_all());
        const bool converted = !alike && (key.test != KeyTest::Like || wanted == Type::String);
        key_sources_.emplace_back(source, converted ? std::optional(Converter(field, wanted, context.conventions()))
                                                    : std::nullopt);
        key_fields_.add({.name = field.name, .type = converted ? wanted : field.type});
        return key_sources_.size() - 1;
    }

    bool loads_all() const {
        return options_.caches && options_.loads_all && std::ranges::any_of(keys_, is_equality, &KeyCondition::test) &&
               std::ranges::all_of(keys_,
                                   [](const auto& key) { return is_equality(key.test) || !needs_value(key.test); });
    }

    Batch converted(const Batch& stored) const {
        Batch values(stored.rows());
        for (std::size_t index = 0; index < added_.size(); ++index) {
            values.add(convert_values_[index](stored[index]));
        }
        return values;
    }

    Batch no_answer(std::size_t rows) const {
        Batch nulls(rows);
        for (const Field& field : added_) {
            nulls.add(Column::nulls(field.type, rows));
        }
        nulls.add(Column::nulls(Type::Integer, rows));
        return nulls;
    }

    void load_all(Context& context) {
        const Link::Turn database = link().turn();
        std::vector<std::string> columns;
        std::vector<std::string> tests{"1 = 1"};
        for (const ColumnInfo& column : selection_.columns) {
            columns.push_back(database->dialect().quote(column.name));
        }
        Schema fields = selection_.fields;
        Schema stored_keys;
        for (const KeyCondition& key : keys_) {
            const std::string name = database->dialect().quote(key.column.name);
            if (needs_value(key.test)) {
                columns.push_back(name);
                stored_keys.add(link().parameter_field(key_fields_[key.source]));
            } else {
                tests.push_back(name + (key.test == KeyTest::IsNull ? " IS NULL" : " IS NOT NULL"));
            }
        }
        fields.add(stored_keys);
        const auto cursor =
            database->query("SELECT " + join(columns, ", ") + " FROM " + table_sql_ + " WHERE " + join(tests, " AND ") +
                            (options_.order_by.empty() ? "" : " ORDER BY ") + options_.order_by);
        cursor->read_as(fields);
        everything_.emplace(stored_keys, no_answer(1), input_, context.conventions(), Workspace(context));
        while (const std::optional<Batch> rows = cursor->next(context.batch_rows())) {
            context.cancellation().check();
            context.count_input(rows->rows());
            Batch answers = converted(*rows);
            answers.add(Column::repeated(Type::Integer, std::int64_t{1}, rows->rows()));
            everything_->add_references(columns_of(*rows, added_.size(), rows->width()), std::move(answers));
        }
    }

    static Batch columns_of(const Batch& batch, std::size_t first, std::size_t end) {
        const auto part = std::span(batch.columns()).subspan(first, end - first);
        return {{part.begin(), part.end()}, batch.rows()};
    }

    LookupTable::Receiver receiver(Context& context) {
        return [this, &context](const Batch& joined) {
            pass_on(columns_of(joined, 0, input_.size()), columns_of(joined, input_.size(), joined.width()), {},
                    context);
        };
    }

    /// Asks the database once for each key that is new in this batch or, with the cache, in the run.
    Batch ask(const Batch& keys, Faults& faults, Context& context) {
        constexpr std::size_t usual_cache_size = 250'000;
        if (!options_.caches || !known_keys_ || cache_is_spoilt_ ||
            known_keys_->size() > std::max<std::size_t>(options_.cache_size, usual_cache_size)) {
            const Schema fields = stored_key_fields();
            known_keys_.emplace(KeyEncoder(fields, all_indexes(fields), context.conventions()), key_table_memory);
            known_answers_ = no_answer(0);
        }
        const RowList numbers = known_keys_->insert(keys);
        const std::size_t known = known_answers_.rows();
        const RowList fresh = first_occurrences(numbers, known);
        const Faults refused = fresh.empty() ? Faults() : learn(keys.take(fresh), context);
        cache_is_spoilt_ = !refused.empty();
        for (RowIndex row = 0; cache_is_spoilt_ && row < keys.rows(); ++row) {
            const auto fault = std::ranges::lower_bound(refused, numbers[row] - known, {}, &Fault::row);
            if (fault != refused.end() && fault->row + known == numbers[row]) {
                faults.push_back({row, {}, fault->message});
            }
        }
        return known_answers_.take(numbers);
    }

    Schema stored_key_fields() const {
        Schema fields;
        for (const Field& field : key_fields_) {
            fields.add(link().parameter_field(field));
        }
        return fields;
    }

    /// Adds an answer for each key. Those that the database refuses get an empty one, and a fault.
    Faults learn(const Batch& keys, Context& context) {
        std::vector<Batch> parts{known_answers_};
        std::size_t answered = 0;
        const Link::Turn database = link().turn();
        Faults refused = write_sifting(*database, keys, has_error_hop_, [&](const Batch& part, std::size_t first) {
            const Matches matches = table_->find(part, selection_);
            std::vector<std::int64_t> counts(part.rows());
            for (const RowIndex origin : matches.origins) {
                ++counts[origin];
            }
            Batch answers = converted(matches.rows).take(first_matches(matches.origins, part.rows()));
            context.count_input(part.rows() - std::ranges::count(counts, 0));
            answers.add(Column(Type::Integer, std::move(counts)));
            parts.push_back(no_answer(first - answered));
            parts.push_back(std::move(answers));
            answered = first + part.rows();
        });
        parts.push_back(no_answer(keys.rows() - answered));
        known_answers_ = Batch::concatenated(parts);
        return refused;
    }

    void pass_on(const Batch& batch, const Batch& answers, Faults faults, Context& context) const {
        const std::span<const std::int64_t> counts = answers[added_.size()].values<std::int64_t>();
        RowList places(batch.rows());
        std::vector<Flag> kept(batch.rows(), 1);
        for (const Fault& fault : faults) {
            kept[fault.row] = 0;
        }
        for (RowIndex row = 0; row < batch.rows(); ++row) {
            places[row] = counts[row] > 0 ? row + 1 : 0;
            if (kept[row] == 0 || counts[row] == 1) {
                continue;
            }
            if (counts[row] > 1) {
                faults.push_back({row, {}, "several rows of the table have the key " + key_text(batch, row, context)});
            } else if (has_error_hop_ && !options_.drops_missing) {
                faults.push_back({row, {}, "No lookup found", "DBL001"});
            }
            kept[row] = counts[row] == 0 && !has_error_hop_ && !options_.drops_missing ? 1 : 0;
        }
        Batch output = batch;
        for (std::size_t index = 0; index < added_.size(); ++index) {
            output.add(Column::concatenated(std::array{fallback_[index], answers[index]}).take(places));
        }
        if (!has_error_hop_ && !faults.empty()) {
            std::fill(kept.begin() + std::ranges::min(faults, {}, &Fault::row).row, kept.end(), 0);
        }
        context.emit(output.filter(kept));
        context.reject(batch, std::move(faults));
    }

    std::string key_text(const Batch& batch, std::size_t row, const Context& context) const {
        Batch keys(batch.rows());
        for (const auto& [source, convert] : key_sources_) {
            keys.add(batch[source]);
        }
        return row_text(keys, row, context.conventions());
    }

    const Options& options_;
    Schema input_;
    std::vector<KeyCondition> keys_;
    bool has_error_hop_;
    bool keeps_types_;
    std::vector<Field> added_;
    Batch fallback_;

    std::string table_sql_;
    std::optional<KeyedTable> table_;
    std::vector<std::pair<std::size_t, std::optional<Converter>>> key_sources_;
    Schema key_fields_;
    Selection selection_;
    std::vector<Converter> convert_values_;

    std::optional<KeyTable> known_keys_;
    Batch known_answers_;
    bool cache_is_spoilt_ = false;
    std::optional<LookupTable> everything_;
};

} // namespace

StepType database_lookup_type() {
    return step_type<DatabaseLookup, Options>({
        .id = "DBLookup",
        .title = "Database lookup",
        .summary = "Adds columns of the table's row that matches each row's key.",
        .notes = "The distinct keys of a batch are looked up together. Of several matches the first is taken. With an "
                 "error hop, a key that is not found goes there rather than getting the defaults. When the whole "
                 "table is loaded, which takes keys compared with `=`, Lather compares them as Kettle does: letter "
                 "case counts, a null matches a null, and the last of several matches is taken. As in Kettle, a field "
                 "has its column's type, whichever is listed, unless the variable "
                 "`KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI` is Y or the table does not "
                 "exist when the run starts.",
        .error_code = "DBLOOKUPD001",
    });
}

} // namespace lather
