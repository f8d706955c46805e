#include "engine/base/text.hpp"
#include "engine/database/sift.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/database/chosen_step.hpp"
#include "steps/database/dimension.hpp"
#include "steps/database/link.hpp"

#include <algorithm>
#include <array>

namespace lather {

DimensionOptions::Role DimensionOptions::Attribute::role() const {
    constexpr std::array<std::string_view, 7> words{
        "Insert", "Update", "Punch through", "DateInsertedOrUpdated", "DateInserted", "DateUpdated", "LastVersion"};
    const auto* const found = std::ranges::find_if(words, [&](auto word) { return same_name(word, role_word); });
    // Kettle takes any other word for Insert, which loses no history. Its oldest files have Y and N.
    return found != words.end()        ? static_cast<Role>(found - words.begin())
           : same_name(role_word, "Y") ? Role::PunchThrough
                                       : Role::Insert;
}

void DimensionOptions::describe(Spec& spec) {
    describe_connection(spec, connection);
    spec.expanded("schema", schema, "The table's schema.");
    spec.expanded("table", table, "The dimension's table.");
    spec.integer("commit", commit_size, "How many rows make a transaction; with 0, every row that was written stays.");
    spec.flag("update", updates, "Keeps the dimension up to date, rather than only looking up.");
    spec.list("fields/key", keys, "The natural key.", [&](KeyOption& each) {
        spec.field("name", each.field, "The incoming field.");
        spec.text("lookup", each.column, "Its column.");
    });
    spec.field("fields/date/name", date_field, "The date at which each row holds; the run's start if empty.");
    spec.text("fields/date/from", from_column, "The column at which a version begins.");
    spec.text("fields/date/to", to_column, "The column before which it ends.");
    spec.list("fields/field", attributes, "The columns to keep up to date, or to add.", [&](Attribute& each) {
        spec.text("name", each.field, "The field.");
        spec.text("lookup", each.column, "The column.");
        spec.text("update", each.role_word,
                  "What a change does: Insert adds a version, Update overwrites this one, and Punch through all. "
                  "DateInsertedOrUpdated, DateInserted, DateUpdated and LastVersion need no field.");
    });
    key.describe(spec);
    spec.text("fields/return/rename", key_field, "The field for the technical key; the column's name if empty.");
    spec.text("fields/return/version", version_column, "The column of the version's number.");
    spec.integer("min_year", first_year, "The year in which a first version begins.");
    spec.integer("max_year", last_year, "The year in which a last version ends.");
    spec.flag("use_start_date_alternative", has_other_start, "Whether versions begin at another date.");
    spec.choice("start_date_alternative", other_start,
                {{"none", StartDate::Usual},
                 {"sysdate", StartDate::SystemDate},
                 {"trans_start", StartDate::RunStart},
                 {"null", StartDate::Null},
                 {"column_value", StartDate::Field}},
                "That date: the row's own, the run's start (for a first version, that of its date range), null for a "
                "first version, or a field.");
    spec.field("start_date_field_name", start_field, "That field.");
}

Field DimensionOptions::technical_key(const Conventions& conventions) const {
    if (key.column.empty() || table.empty() || from_column.empty() || to_column.empty()) {
        throw Error("the table, its technical key and both ends of its date range must all be named");
    }
    constexpr int length = 9;
    return made_field(key_field.empty() ? key.column : key_field, Type::Integer, conventions, length, 0);
}

std::int64_t DimensionOptions::unknown_key(DatabaseKind kind) const {
    const bool zero_is_taken = kind == DatabaseKind::MySQL || kind == DatabaseKind::SQLite;
    return zero_is_taken && key.method() == KeySource::Method::Generated ? 1 : 0;
}

VersionFinder::VersionFinder(const DimensionOptions& options, const Binding& binding)
    : options_(options), natural_key_(LookupOptions{options.schema, options.table, options.keys}.bind(binding.input())),
      width_(binding.input().size()), run_start_(binding.run_facts().started) {
    if (!options.date_field.empty()) {
        date_field_ = binding.input().index_of(options.date_field);
        to_date_.emplace(binding.input()[date_field_], Type::Date, binding.conventions());
    }
}

Column VersionFinder::dates(const Batch& rows) const {
    if (!to_date_) {
        return Column::repeated(Type::Date, run_start_, rows.rows());
    }
    Column dates = (*to_date_)(rows[date_field_]);
    if (std::ranges::count(dates.null_flags(), 1) > 0) {
        throw ValueError("field " + in_quotes(options_.date_field) + " chooses the version, but is null");
    }
    return dates;
}

std::vector<KeyCondition> VersionFinder::conditions(const NamedTable& table) const {
    std::vector<KeyCondition> all = natural_key(table);
    const bool open_start = options_.start() == DimensionOptions::StartDate::Null ||
                            options_.other_start == DimensionOptions::StartDate::Field;
    all.push_back(
        {table.column(options_.from_column), open_start ? KeyTest::LessOrEqualOrNull : KeyTest::LessOrEqual, width_});
    all.push_back({table.column(options_.to_column), KeyTest::Greater, width_});
    return all;
}

namespace {

class DimensionLookup final : public Linked<BatchStep> {
public:
    DimensionLookup(const DimensionOptions& options, Binding& binding)
        : Linked(options.connection, binding), options_(options), finder_(options, binding), input_(binding.input()),
          has_error_hop_(binding.has_error_hop()) {
        selection_.fields.add(options.technical_key(binding.conventions()));
        options.attributes.empty() ? binding.set_output(output_layout()) : binding.defer_output();
    }

    std::optional<Schema> discover(Context& /*context*/) override {
        describe_table(*link().turn());
        return output_layout();
    }

    void process(const Batch& batch, Context& context) override {
        std::vector<Batch> parts{BatchBuilder(selection_.fields).finish()};
        RowList places(batch.rows(), no_row);
        RowIndex found = 0;
        Faults faults;
        std::int64_t unknown = 0;
        {
            const Link::Turn database = link().turn();
            if (!table_) {
                describe_table(*database);
            }
            unknown = options_.unknown_key(database->dialect().kind());
            faults = write_sifting(*database, batch, has_error_hop_, [&](const Batch& part, std::size_t first) {
                Batch values = link().parameters(part, input_);
                values.add(finder_.dates(part));
                const Matches matches = table_->find(values, selection_);
                for (const RowIndex origin : matches.origins) {
                    places[first + origin] = found++;
                }
                parts.push_back(matches.rows);
            });
        }
        context.count_input(batch.rows());
        Batch added = Batch::concatenated(parts).take(places);
        std::vector<std::int64_t> keys(batch.rows());
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            keys[row] = places[row] == no_row ? unknown : added[0].values<std::int64_t>()[row];
        }
        added.set(0, Column(Type::Integer, std::move(keys)));
        Batch output = batch;
        output.add(added);
        context.emit(output, batch, std::move(faults));
    }

private:
    Schema output_layout() const {
        Schema output = input_;
        output.add(selection_.fields);
        return output;
    }

    void describe_table(Database& database) {
        const NamedTable table(database, options_.schema, options_.table);
        table_.emplace(database, table.sql(), finder_.conditions(table), std::vector<Assignment>());
        selection_.columns.push_back(table.column(options_.key.column));
        for (const DimensionOptions::Attribute& attribute : options_.attributes) {
            selection_.columns.push_back(table.column(attribute.column));
            Field field = kettle_field(selection_.columns.back(), link().settings().timestamps);
            field.name = attribute.field.empty() ? field.name : attribute.field;
            selection_.fields.add(std::move(field));
        }
    }

    const DimensionOptions& options_;
    VersionFinder finder_;
    Schema input_;
    bool has_error_hop_;
    std::optional<KeyedTable> table_;
    Selection selection_;
};

std::unique_ptr<Step> bind_dimension(const DimensionOptions& options, Binding& binding) {
    return options.updates ? bind_dimension_update(options, binding)
                           : std::make_unique<DimensionLookup>(options, binding);
}

} // namespace

StepType dimension_lookup_type() {
    return chosen_step_type<DimensionOptions, bind_dimension>({
        .id = "DimensionLookup",
        .title = "Dimension lookup/update",
        .summary = "Adds the technical key of a slowly changing dimension, and can keep the dimension up to date.",
        .notes = "A batch is looked up and written together, with the result of going row by row, so the cache "
                 "settings have no effect. What is not found gets the key 0, or 1 where MySQL or SQLite generate the "
                 "keys; an update adds that row if it is missing. A version always ends where the next begins.",
    });
}

} // namespace lather
