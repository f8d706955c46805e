#include "engine/base/log.hpp"
#include "engine/step/step.hpp"
#include "gateway/metadata/client.hpp"
#include "steps/metadata/query_options.hpp"

namespace lather {
namespace {

enum class Every { Table, Model };

struct Options {
    metadata::Settings service;
    std::string id;
    Every every = Every::Table;

    void describe(Spec& spec) {
        service.describe(spec);
        spec.location("id", id, "The model or table: its id or its code. Empty for all of the data source's.");
        spec.choice("every", every, {{"table", Every::Table}, {"model", Every::Model}},
                    "With no id: which to describe.");
    }
};

Schema output_schema() {
    using enum Type;
    return Schema({{"owner", String},
                   {"position", Integer},
                   {"name", String},
                   {"display_name", String},
                   {"description", String},
                   {"type", String},
                   {"length", Integer},
                   {"precision", Integer},
                   {"mask", String},
                   {"sql_type", String},
                   {"nullable", Boolean},
                   {"key", Boolean},
                   {"default", String}});
}

/// One that loses nothing of the field's values.
std::string mask_for(const Field& field, const ColumnInfo& column) {
    if (!is_temporal(field.type) || !field.format.mask.empty()) {
        return field.format.mask;
    }
    if (column.type == SqlType::Date) {
        return "yyyy-MM-dd";
    }
    const int digits = column.scale >= 0 ? column.scale : field.type == Type::Date ? 3 : 9;
    return "yyyy-MM-dd HH:mm:ss" + (digits == 0 ? "" : "." + std::string(field.type == Type::Date ? 3 : digits, 'S'));
}

Batch rows_of(const std::string& owner, const metadata::MetaFields& described) {
    const auto text = [](std::string_view value) { return value.empty() ? Value() : Value(std::string(value)); };
    const Schema fields = metadata::schema_of(described);
    BatchBuilder rows(output_schema());
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const Field& field = fields[index];
        const metadata::MetaField& source = described[index];
        std::size_t column = 0;
        for (const Value& value : std::initializer_list<Value>{
                 owner, static_cast<std::int64_t>(index + 1), field.name, text(field.display_name),
                 text(source.description), text(type_name(field.type)), std::int64_t{field.length},
                 std::int64_t{field.precision}, text(mask_for(field, source.column)),
                 text(sql_type_name(source.column.type)), field.nullable, field.key,
                 text(source.default_value.value_or(""))}) {
            rows[column++].append_value(value);
        }
        rows.end_row();
    }
    return rows.finish();
}

class MetadataFields final : public Step {
public:
    MetadataFields(const Options& options, Binding& binding) : options_(options) {
        validate_service(options.service, options.id.empty() ? "all" : options.id, binding);
        binding.set_output(output_schema());
    }

    void run(Context& context) override {
        metadata::Client client(options_.service, context.cancellation(), context.log());
        const std::vector<metadata::Element> owners = !options_.id.empty()
                                                          ? std::vector<metadata::Element>{{options_.id, options_.id}}
                                                      : options_.every == Every::Table ? client.tables()
                                                                                       : client.models();
        for (const metadata::Element& owner : owners) {
            const Batch rows = rows_of(owner.code, client.fields(owner.id));
            context.count_input(rows.rows());
            context.emit(rows);
        }
    }

private:
    const Options& options_;
};

} // namespace

StepType metadata_fields_type() {
    return step_type<MetadataFields, Options>({
        .id = "MetadataFields",
        .title = "Metadata fields",
        .summary = "Gives a row for each field of a semantic model or a table, or of all of them.",
        .notes = "The fields are owner (the model or table), position, name, display_name, description, type, length, "
                 "precision, mask, sql_type, nullable, key and default. Type, length and precision are what "
                 "Metadata input gives the field, and the mask spells its values in full. MetaInject takes them as "
                 "they are.",
    });
}

} // namespace lather
