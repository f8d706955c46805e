// Kettle's bulk loaders write text to a pipe. Table output is as fast here, so these only keep their options' meaning.
#include "engine/data/map_values.hpp"
#include "engine/value/calendar.hpp"
#include "steps/database/inserter.hpp"

namespace lather {
namespace {

struct LoaderOptions {
    struct Mapping : ColumnMapping {
        std::string date_form;
    };

    std::string connection;
    std::string schema;
    std::string table;
    std::vector<Mapping> mappings;

    void describe(Spec& spec, std::string_view date_form_path) {
        describe_connection(spec, connection);
        spec.expanded("schema", schema, "The table's schema.");
        spec.expanded("table", table, "The table.");
        spec.list("mapping", mappings, "The columns to write.", [&](Mapping& mapping) {
            spec.text("stream_name", mapping.column, "The column.");
            spec.field("field_name", mapping.field, "The field that fills it; the column's name if empty.");
            spec.text(date_form_path, mapping.date_form, "DATE drops a date's time of day.");
        });
    }
};

class BulkLoader : public Inserter {
protected:
    BulkLoader(const LoaderOptions& options, std::int64_t commit_size, bool truncates, Binding& binding)
        : Inserter(options.connection, commit_size, binding,
                   {options.schema, options.table, {options.mappings.begin(), options.mappings.end()}, truncates}),
          options_(options) {
        if (options.mappings.empty()) {
            throw Error("no columns are listed");
        }
    }

    Written write(Database& database, const Batch& rows) override {
        Batch values = values_of(rows);
        Faults none;
        for (std::size_t index = 0; index < values.width(); ++index) {
            if (options_.mappings[index].date_form == "DATE" && is_temporal(values[index].type())) {
                const auto day_of = [&](Instant instant) { return start_of_day(instant, database.zone()); };
                values.set(index, map_values<Instant>(Type::Date, none, day_of, values[index]));
            }
        }
        WriteTarget target = destination(database, plan().table).target;
        target.on_duplicate = on_duplicate();
        database.insert(target, values);
        return {Batch(rows.rows()), {}, {.output = static_cast<std::int64_t>(rows.rows())}};
    }

    virtual OnDuplicate on_duplicate() const { return OnDuplicate::Fail; }

private:
    const LoaderOptions& options_;
};

struct PostgresOptions : LoaderOptions {
    bool truncates = false;
    std::string database;

    void describe(Spec& spec) {
        LoaderOptions::describe(spec, "date_mask");
        spec.choice("load_action", truncates, {{"INSERT", false}, {"TRUNCATE", true}},
                    "Whether the table is emptied first.");
        spec.location("dbname_override", database, "Another database on the connection's server.");
    }
};

class PostgresLoader final : public BulkLoader {
public:
    PostgresLoader(const PostgresOptions& options, Binding& binding)
        : BulkLoader(options, at_the_end, options.truncates, binding) {
        if (!options.database.empty()) {
            link().settings().database = options.database;
        }
    }
};

struct MysqlOptions : LoaderOptions {
    std::int64_t bulk_size = 0;
    bool replaces = false;
    bool ignores = false;

    void describe(Spec& spec) {
        LoaderOptions::describe(spec, "field_format_ok");
        spec.integer("bulk_size", bulk_size, "How many rows make a transaction; 0 for all.");
        spec.flag("replace", replaces, "A row replaces the stored one that has its unique key.");
        spec.flag("ignore", ignores, "A row whose unique key is stored is left out.");
    }
};

class MysqlLoader final : public BulkLoader {
public:
    MysqlLoader(const MysqlOptions& options, Binding& binding)
        : BulkLoader(options, options.bulk_size > 0 ? options.bulk_size : at_the_end, false, binding),
          on_duplicate_(options.replaces  ? OnDuplicate::Replace
                        : options.ignores ? OnDuplicate::Skip
                                          : OnDuplicate::Fail) {
        const ConnectionSettings& settings = link().settings();
        if (!settings.name.empty() && (settings.kind != DatabaseKind::MySQL || !settings.odbc.empty())) {
            throw Error("the connection must be a native one to MySQL or MariaDB");
        }
        link().settings().booleans = true;
    }

private:
    OnDuplicate on_duplicate() const override { return on_duplicate_; }

    OnDuplicate on_duplicate_;
};

} // namespace

StepType postgres_bulk_loader_type() {
    return step_type<PostgresLoader, PostgresOptions>({
        .id = "PGBulkLoader",
        .title = "PostgreSQL bulk loader",
        .summary = "Loads rows into a PostgreSQL table in one transaction.",
        .notes = "Values travel in their own types, so the delimiter, the enclosure and masks have no effect.",
    });
}

StepType mysql_bulk_loader_type() {
    return step_type<MysqlLoader, MysqlOptions>({
        .id = "MySQLBulkLoader",
        .title = "MySQL bulk loader",
        .summary = "Loads rows into a MySQL or MariaDB table.",
        .notes = "It needs no pipe and no LOAD DATA privilege, so the pipe's name, delimiter, enclosure, escape, "
                 "encoding and `local` have no effect. A value that does not fit its column always fails its row, "
                 "where LOAD DATA would cut it.",
    });
}

} // namespace lather
