#include "engine/data/converter.hpp"
#include "engine/database/catalogue.hpp"
#include "engine/database/kettle_names.hpp"
#include "engine/database/table_design.hpp"
#include "steps/database/link.hpp"

#include <array>

namespace lather {
namespace {

enum ObjectKind : std::uint8_t { Catalogs, Schemas, Tables, Views, Procedures, Synonyms, KindCount };

struct Options {
    std::string connection;
    std::string schema;
    bool schema_in_field = false;
    std::string schema_field;
    std::array<bool, KindCount> wanted{};
    bool qualifies = false;
    std::string name_field;
    std::string kind_field;
    std::string system_field;
    std::string sql_field;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.expanded("schemaname", schema, "The schema to list; the connection's own if empty.");
        spec.flag("dynamicSchema", schema_in_field, "Lists a schema for each incoming row.");
        spec.field("schemaNameField|schenameNameField", schema_field, "The field that names it.");
        spec.flag("includeCatalog", wanted[Catalogs], "Lists the server's databases.");
        spec.flag("includeSchema", wanted[Schemas], "Lists schemas.");
        spec.flag("includeTable", wanted[Tables], "Lists tables.");
        spec.flag("includeView", wanted[Views], "Lists views.");
        spec.flag("includeProcedure", wanted[Procedures], "Lists procedures and functions.");
        spec.flag("includeSynonym", wanted[Synonyms], "Lists synonyms, which SQL Server and Oracle have.");
        spec.flag("addSchemaInOutput", qualifies, "Puts the schema before the names of tables and views.");
        spec.expanded("tablenamefieldname", name_field, "The field for the name.");
        spec.expanded("objecttypefieldname", kind_field, "A field for the kind of object.");
        spec.expanded("issystemobjectfieldname", system_field, "A field for whether it is the database's own.");
        spec.expanded("sqlcreationfieldname", sql_field, "A field for a table's CREATE statement.");
    }
};

/// Empty where the database has no such objects.
std::string_view listing_query(ObjectKind objects, DatabaseKind kind) {
    using Queries = std::array<std::string_view, KindCount>;
    switch (kind) {
    case DatabaseKind::PostgreSQL:
        return Queries{"SELECT datname FROM pg_database WHERE datallowconn ORDER BY 1",
                       "SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_(toast|temp)' ORDER BY 1", "", "",
                       "SELECT proname FROM pg_proc WHERE pronamespace NOT IN ('pg_catalog'::regnamespace, "
                       "'information_schema'::regnamespace) ORDER BY 1"}
            .at(objects);
    case DatabaseKind::MySQL:
        return Queries{
            "SHOW DATABASES", "", "", "",
            "SELECT routine_name FROM information_schema.routines WHERE routine_schema = database() ORDER BY 1"}
            .at(objects);
    case DatabaseKind::SqlServer:
        return Queries{"SELECT name FROM sys.databases ORDER BY 1",  "SELECT name FROM sys.schemas ORDER BY 1", "", "",
                       "SELECT name FROM sys.procedures ORDER BY 1", "SELECT name FROM sys.synonyms ORDER BY 1"}
            .at(objects);
    case DatabaseKind::Oracle:
        return Queries{"",
                       "SELECT username FROM all_users ORDER BY 1",
                       "",
                       "",
                       "SELECT DISTINCT object_name FROM user_procedures ORDER BY 1",
                       "SELECT synonym_name FROM user_synonyms ORDER BY 1"}
            .at(objects);
    case DatabaseKind::SQLite:
        return {};
    default:
        throw Error("on this kind of database, only tables and views can be listed");
    }
}

class TableNames final : public Linked<Step> {
public:
    TableNames(const Options& options, Binding& binding) : Linked(options.connection, binding), options_(options) {
        if (options.name_field.empty()) {
            throw Error("the field for the names has no name");
        }
        Schema output;
        if (options.schema_in_field) {
            output = binding.input();
            schema_field_ = output.index_of(options.schema_field);
            spell_schema_ = Converter::formatter(output[schema_field_], binding.conventions());
        }
        constexpr int length = 500;
        std::size_t index = 0;
        for (const std::string& name :
             {options.name_field, options.kind_field, options.system_field, options.sql_field}) {
            all_fields_.add(index == 2 ? Field{name, Type::Boolean} : Field{name, Type::String, length});
            if (!name.empty()) {
                chosen_.push_back(index);
            }
            ++index;
        }
        output.add(all_fields_.select(chosen_));
        binding.set_output(std::move(output));
    }

    void run(Context& context) override {
        if (!spell_schema_) {
            context.emit(listing(options_.schema));
            return;
        }
        while (const std::optional<Batch> batch = context.read()) {
            const Column schemas = (*spell_schema_)((*batch)[schema_field_]);
            for (RowIndex row = 0; row < batch->rows(); ++row) {
                const Batch objects = listing(std::string(schemas.texts()[row]));
                Batch output = batch->take(RowList(objects.rows(), row));
                output.add(objects);
                context.emit(output);
            }
        }
    }

private:
    Batch listing(const std::string& schema) const {
        constexpr std::array<std::string_view, KindCount> words{"CATALOG", "SCHEMA",    "TABLE",
                                                                "VIEW",    "PROCEDURE", "SYNONYM"};
        const Link::Turn database = link().turn();
        BatchBuilder rows(all_fields_);
        const auto add = [&](const std::string& name, ObjectKind kind, const std::string& sql) {
            rows[0].append(std::string_view(name));
            rows[1].append(words.at(kind));
            rows[2].append(name.starts_with("sys") && database->dialect().kind() == DatabaseKind::SqlServer);
            sql.empty() ? rows[3].append_null() : rows[3].append(std::string_view(sql));
            rows.end_row();
        };
        for (const ObjectKind kind : {Catalogs, Schemas, Tables, Views, Procedures, Synonyms}) {
            if (options_.wanted.at(kind) && (kind == Tables || kind == Views)) {
                for (const auto& [table, is_view] : database->list_tables(schema)) {
                    if (is_view == (kind == Views)) {
                        add(options_.qualifies ? kettle_name(link().settings(), schema, table.name) : table.name, kind,
                            is_view || options_.sql_field.empty() ? "" : creation(*database, table));
                    }
                }
            } else if (options_.wanted.at(kind)) {
                const std::string_view sql = listing_query(kind, database->dialect().kind());
                for (const auto& row : sql.empty() ? TextRows() : query_texts(*database, sql)) {
                    add(row[0], kind, {});
                }
            }
        }
        return rows.finish().select(chosen_);
    }

    std::string creation(Database& database, const TableName& name) const {
        const std::optional<TableInfo> table = database.describe_table(name);
        return table ? create_statements(database.settings(),
                                         {.schema = options_.qualifies ? name.schema : "",
                                          .table = name.name,
                                          .fields = database.schema_of(table->columns, TypeRules::Exact),
                                          .primary_key = table->primary_key})
                     : "";
    }

    const Options& options_;
    std::size_t schema_field_ = 0;
    std::optional<Converter> spell_schema_;
    Schema all_fields_;
    std::vector<std::size_t> chosen_;
};

} // namespace

StepType table_names_type() {
    return step_type<TableNames, Options>({
        .id = "GetTableNames",
        .title = "Get table names",
        .summary = "Lists a database's tables, views and other objects.",
    });
}

} // namespace lather
