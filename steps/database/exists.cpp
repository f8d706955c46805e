#include "engine/base/text.hpp"
#include "engine/data/converter.hpp"
#include "engine/database/kettle_names.hpp"
#include "steps/database/link.hpp"

#include <map>

namespace lather {
namespace {

struct TableOptions {
    std::string connection;
    std::string schema;
    std::string table_field;
    std::string result = "result";

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.expanded("schemaname", schema, "The table's schema.");
        spec.field("tablenamefield", table_field, "The field that names the table.");
        spec.expanded("resultfieldname", result, "The Boolean field to add.");
    }
};

struct ColumnOptions : TableOptions {
    bool table_in_field = false;
    std::string table;
    std::string column_field;

    void describe(Spec& spec) {
        TableOptions::describe(spec);
        spec.flag("istablenameInfield", table_in_field, "Whether a field names the table.");
        spec.expanded("tablename", table, "The table, if no field names it.");
        spec.field("columnnamefield", column_field, "The field that names the column.");
    }
};

class Exists final : public Linked<BatchStep> {
public:
    Exists(const TableOptions& options, Binding& binding) : Exists(options, true, binding) {}
    Exists(const ColumnOptions& options, Binding& binding) : Exists(options, options.table_in_field, binding) {
        table_ = options.table;
        column_field_.emplace(options.column_field, binding);
        if (!table_field_ && table_.empty()) {
            throw Error("no table is named");
        }
    }

    void process(const Batch& batch, Context& context) override {
        Batch output = batch;
        output.add(Column(Type::Boolean, answers(batch)));
        context.emit(output);
    }

private:
    struct NameField {
        NameField(std::string_view name, const Binding& binding)
            : index(binding.input().index_of(name)),
              spell(Converter::formatter(binding.input()[index], binding.conventions())) {}

        std::size_t index;
        Converter spell;
    };

    Exists(const TableOptions& options, bool table_in_field, Binding& binding)
        : Linked(options.connection, binding), schema_(options.schema) {
        if (table_in_field) {
            table_field_.emplace(options.table_field, binding);
        }
        Schema output = binding.input();
        output.add({options.result, Type::Boolean});
        binding.set_output(std::move(output));
    }

    std::vector<Flag> answers(const Batch& batch) const {
        const Column tables = table_field_ ? table_field_->spell(batch[table_field_->index])
                                           : Column::repeated(Type::String, table_, batch.rows());
        const Column columns = column_field_ ? column_field_->spell(batch[column_field_->index]) : Column();
        const Link::Turn database = link().turn();
        std::map<std::string_view, std::optional<NamedTable>> asked;
        std::vector<Flag> found(batch.rows());
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            const auto [entry, is_new] = asked.try_emplace(tables.texts()[row]);
            if (is_new) {
                entry->second = NamedTable::find(*database, schema_, entry->first);
            }
            const std::optional<NamedTable>& table = entry->second;
            found[row] = table && (!column_field_ || table->find_column(columns.texts()[row]) != nullptr) ? 1 : 0;
        }
        return found;
    }

    std::string schema_;
    std::string table_;
    std::optional<NameField> table_field_;
    std::optional<NameField> column_field_;
};

} // namespace

StepType table_exists_type() {
    return step_type<Exists, TableOptions>({
        .id = "TableExists",
        .title = "Table exists",
        .summary = "Adds whether the table or view that a field names exists.",
    });
}

StepType column_exists_type() {
    return step_type<Exists, ColumnOptions>({
        .id = "ColumnExists",
        .title = "Column exists",
        .summary = "Adds whether a table has the column that a field names.",
    });
}

} // namespace lather
