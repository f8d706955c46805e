#include "engine/base/text.hpp"
#include "engine/data/converter.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/database/inserter.hpp"

namespace lather {
namespace {

struct Options {
    std::string connection;
    std::string schema;
    std::string table;
    std::int64_t commit_size = 1000;
    bool truncates = false;
    bool ignores_errors = false;
    bool in_batches = false;
    bool maps_fields = false;
    std::vector<ColumnMapping> mappings;
    bool partitions = false;
    std::string partition_field;
    bool daily = false;
    bool monthly = false;
    bool table_in_field = false;
    std::string table_field;
    bool stores_table_field = false;
    bool returns_keys = false;
    std::string key_field;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.expanded("schema", schema, "The table's schema.");
        spec.expanded("table", table, "The table.");
        spec.integer("commit", commit_size, "How many rows make a transaction; 0 for all.");
        spec.flag("truncate", truncates, "Empties the table when the first row comes, or the input ends.");
        spec.flag("ignore_errors", ignores_errors, "Logs the rows that the database refuses, and passes them on.");
        spec.flag("use_batch", in_batches, "Rows go on only once they are committed. It has no bearing on speed.");
        spec.flag("specify_fields", maps_fields, "Writes the listed fields, rather than all by their names.");
        spec.list("fields/field", mappings, "The columns to write.", [&](ColumnMapping& mapping) {
            spec.text("column_name", mapping.column, "The column.");
            spec.field("stream_name", mapping.field, "The field that fills it.");
        });
        spec.flag("partitioning_enabled", partitions, "Writes each row to the table of its day or month.");
        spec.expanded("partitioning_field", partition_field, "The date that chooses that table.");
        spec.flag("partitioning_daily", daily, "The tables are named TABLE_yyyyMMdd.");
        spec.flag("partitioning_monthly", monthly, "The tables are named TABLE_yyyyMM.");
        spec.flag("tablename_in_field", table_in_field, "A field names each row's table.");
        spec.expanded("tablename_field", table_field, "That field.");
        spec.flag("tablename_in_table", stores_table_field, "Whether that field is stored too.");
        spec.flag("return_keys", returns_keys, "Adds the key that the database generated.");
        spec.expanded("return_field", key_field, "The field for that key.");
    }

    bool is_partitioned() const { return partitions && (daily || monthly) && !partition_field.empty(); }
    bool adds_key() const { return returns_keys && !key_field.empty(); }
};

class TableOutput final : public Inserter {
public:
    TableOutput(const Options& options, Binding& binding)
        : Inserter(options.connection, options.commit_size > 0 ? options.commit_size : at_the_end, binding,
                   plan_of(options, binding.input()), added_by(options, binding)),
          options_(options) {
        if (options.ignores_errors) {
            ignore_faults();
        }
        if (options.in_batches && options.commit_size > 0) {
            hold_until_commit(binding.memory());
        }
        if (!plan().has_one_table) {
            chooser_ = input().index_of(options.table_in_field ? options.table_field : options.partition_field);
            Field field = input()[chooser_];
            if (!options.table_in_field && !is_temporal(field.type)) {
                throw Error("field " + in_quotes(field.name) + " chooses the partition, but is no date");
            }
            field.format =
                options.table_in_field ? field.format : Format{.mask = options.daily ? "yyyyMMdd" : "yyyyMM"};
            spell_choice_ = Converter::formatter(field, binding.conventions());
        }
    }

private:
    static Plan plan_of(const Options& options, const Schema& input) {
        Plan plan{options.schema, options.table, options.mappings, options.truncates,
                  !options.table_in_field && !options.is_partitioned()};
        if (!options.maps_fields) {
            plan.mappings.clear();
            for (const Field& field : input) {
                if (!options.table_in_field || options.stores_table_field ||
                    !same_name(field.name, options.table_field)) {
                    plan.mappings.push_back({field.name});
                }
            }
        }
        return plan;
    }

    static Schema added_by(const Options& options, const Binding& binding) {
        return options.adds_key() ? Schema({made_field(options.key_field, Type::Integer, binding.conventions())})
                                  : Schema();
    }

    Written write(Database& database, const Batch& rows) override {
        Written written{Batch(rows.rows()), {}, {.output = static_cast<std::int64_t>(rows.rows())}};
        const Batch values = values_of(rows);
        std::vector<Column> keys;
        if (plan().has_one_table) {
            insert(database, options_.table, values, keys);
            written.added = Batch(std::move(keys), rows.rows());
            return written;
        }
        RowList places(rows.rows());
        RowIndex place = 0;
        for (const auto& [choice, group] : group_by_text((*spell_choice_)(rows[chooser_]))) {
            if (choice.empty()) {
                throw ValueError("field " + in_quotes(input()[chooser_].name) + " chooses the table, but is null");
            }
            insert(database, options_.table_in_field ? choice : options_.table + '_' + choice, values.take(group),
                   keys);
            for (const RowIndex row : group) {
                places[row] = place++;
            }
        }
        if (!keys.empty()) {
            written.added.add(Column::concatenated(keys).take(places));
        }
        return written;
    }

    void insert(Database& database, const std::string& table, const Batch& values, std::vector<Column>& keys) {
        const auto& [target, first_column] = destination(database, table);
        if (options_.adds_key()) {
            keys.push_back(database.insert_for_keys(target, values, first_column));
        } else {
            database.insert(target, values);
        }
    }

    std::optional<TableDesign> design() const override {
        std::optional<TableDesign> table = Inserter::design();
        if (table && options_.adds_key() && !table->fields.find(options_.key_field)) {
            table->technical_key = options_.key_field;
            table->key_is_generated = true;
        }
        return table;
    }

    const Options& options_;
    std::size_t chooser_ = 0;
    std::optional<Converter> spell_choice_;
};

} // namespace

StepType table_output_type() {
    return step_type<TableOutput, Options>({
        .id = "TableOutput",
        .title = "Table output",
        .summary = "Inserts rows into a table.",
        .notes = "Rows are loaded in bulk, with the result of inserting them one by one: with an error hop, a row that "
                 "the database refuses goes there, and the others are stored. A table is not truncated if the run "
                 "fails before the first row. A generated key is the table's first column, or on MySQL its "
                 "AUTO_INCREMENT one.",
        .error_code = "TOP001",
    });
}

} // namespace lather
