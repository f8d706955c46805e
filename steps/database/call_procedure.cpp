#include "engine/base/text.hpp"
#include "engine/database/catalogue.hpp"
#include "engine/database/sql_text.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/database/keys.hpp"
#include "steps/database/writer_step.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

enum class Direction : std::uint8_t { In, Out, InOut };

struct Options {
    struct Argument {
        std::string name;
        Direction direction = Direction::In;
        Type type = Type::None;
    };

    std::string connection;
    std::string procedure;
    std::vector<Argument> arguments;
    std::string result;
    Type result_type = Type::Number;
    bool commits_each = true;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.expanded("procedure", procedure, "The procedure or function, as SQL names it.");
        spec.list("lookup/arg", arguments, "Its arguments, in order.", [&](Argument& argument) {
            spec.text("name", argument.name, "The incoming field, or for OUT the field to add.");
            spec.choice("direction", argument.direction,
                        {{"IN", Direction::In}, {"OUT", Direction::Out}, {"INOUT", Direction::InOut}},
                        "An INOUT argument replaces its field's value.");
            spec.type("type", argument.type, "The type of an OUT argument.");
        });
        spec.text("result/name", result, "The field for a function's result; empty for a procedure.");
        spec.type("result/type", result_type);
        spec.flag("auto_commit", commits_each, "Commits each call, rather than all at the end.");
    }

    /// The result, then the OUT and INOUT arguments.
    Schema answers(const Binding& binding) const {
        Schema fields;
        const auto add = [&](const std::string& name, Type type) {
            fields.add(made_field(name, type == Type::None ? Type::String : type, binding.conventions()));
        };
        if (!result.empty()) {
            add(result, result_type);
        }
        for (const Argument& argument : arguments) {
            if (argument.direction == Direction::Out) {
                add(argument.name, argument.type);
            } else if (argument.direction == Direction::InOut) {
                add(argument.name, binding.input()[binding.input().index_of(argument.name)].type);
            }
        }
        return fields;
    }
};

class CallProcedure final : public WriterStep {
public:
    CallProcedure(const Options& options, Binding& binding)
        : WriterStep(options.connection, options.commits_each ? 0 : at_the_end, binding, options.answers(binding)),
          options_(options), answers_(options.answers(binding)) {
        if (options.procedure.empty()) {
            throw Error("no procedure is named");
        }
        Schema output = input();
        if (!options.result.empty()) {
            places_.push_back(output.add(answers_[0]));
        }
        for (const auto& [name, direction, type] : options.arguments) {
            if (direction != Direction::Out) {
                sources_.push_back(input().index_of(name));
            }
            if (direction != Direction::In) {
                places_.push_back(direction == Direction::Out ? output.add(answers_[places_.size()]) : sources_.back());
            }
        }
        binding.set_output(std::move(output));
    }

private:
    void prepare(Database& database, Context& /*context*/, bool /*has_rows*/) override {
        const DatabaseKind kind = database.dialect().kind();
        const bool has_out = answers_.size() > (options_.result.empty() ? 0 : 1);
        const std::string call = fmt::format("{}({})", options_.procedure, placeholders(sources_.size()));
        if (kind == DatabaseKind::PostgreSQL) {
            is_function_ = !is_postgres_procedure(database);
            query_ = is_function_ ? "SELECT * FROM " + call : postgres_call();
        } else if (!options_.result.empty() && !has_out) {
            query_ = "SELECT " + call + (kind == DatabaseKind::Oracle ? " FROM DUAL" : "");
        } else if (kind == DatabaseKind::MySQL && options_.result.empty() && link().settings().odbc.empty()) {
            prepare_mysql_call();
        } else if (!has_out && kind != DatabaseKind::SQLite) {
            query_ = "{call " + call + '}';
        } else {
            throw Error("OUT and INOUT arguments work only on PostgreSQL and MySQL, and SQLite has no procedures");
        }
    }

    bool is_postgres_procedure(Database& database) const {
        return !query_texts(
                    database,
                    "SELECT 1 FROM pg_proc, parse_ident(?) n WHERE prokind = 'p' AND proname = n[cardinality(n)] "
                    "AND CASE cardinality(n) WHEN 1 THEN pg_function_is_visible(oid) "
                    "ELSE pronamespace = to_regnamespace(quote_ident(n[1])) END",
                    {options_.procedure})
                    .empty();
    }

    /// A PostgreSQL procedure, unlike a function, wants something in the place of each OUT argument.
    std::string postgres_call() const {
        std::vector<std::string> parts;
        for (const Options::Argument& argument : options_.arguments) {
            parts.emplace_back(argument.direction == Direction::Out ? "NULL" : "?");
        }
        return fmt::format("CALL {}({})", options_.procedure, join(parts, ", "));
    }

    /// MySQL passes values out through variables.
    void prepare_mysql_call() {
        std::vector<std::string> variables;
        std::vector<std::string> settings;
        std::vector<std::string> answers;
        for (const Options::Argument& argument : options_.arguments) {
            variables.push_back(fmt::format("@lather_{}", variables.size()));
            settings.push_back(variables.back() + (argument.direction == Direction::Out ? " = NULL" : " = ?"));
            if (argument.direction != Direction::In) {
                answers.push_back(variables.back());
            }
        }
        call_ = fmt::format("{}{}{}CALL {}({})", settings.empty() ? "" : "SET ", join(settings, ", "),
                            settings.empty() ? "" : "; ", options_.procedure, join(variables, ", "));
        query_ = answers.empty() ? "" : "SELECT " + join(answers, ", ");
    }

    /// A procedure may commit by itself, which a PostgreSQL function cannot.
    Pace pace(Database& /*database*/, const Batch& /*rows*/) override {
        return is_function_ ? Pace::Bulk : options_.commits_each ? Pace::Alone : Pace::RowByRow;
    }

    Written write(Database& database, const Batch& rows) override {
        Batch values = link().parameters(rows.select(sources_), input().select(sources_));
        if (!call_.empty()) {
            database.execute_each(call_, std::exchange(values, Batch(1)));
        }
        if (answers_.empty()) {
            if (!query_.empty()) {
                database.execute_each(query_, values);
            }
            return {Batch(rows.rows())};
        }
        const std::unique_ptr<Cursor> cursor = database.query_each(query_, values, TypeRules::Kettle);
        cursor->read_as(answers_);
        const Batch results = cursor->rest();
        return {results.take(first_matches(cursor->origins(), rows.rows()))};
    }

    Batch output_of(Batch rows, const Batch& added) const override {
        for (std::size_t index = 0; index < places_.size(); ++index) {
            rows.set(places_[index], added[index]);
        }
        return rows;
    }

    const Options& options_;
    Schema answers_;
    std::vector<std::size_t> sources_;
    std::vector<std::size_t> places_; ///< of each answer in the output
    bool is_function_ = false;
    std::string call_; ///< run before the query, with the parameters
    std::string query_;
};

} // namespace

StepType call_procedure_type() {
    return step_type<CallProcedure, Options>({
        .id = "DBProc",
        .title = "Call DB procedure",
        .summary = "Calls a stored procedure or function for each row.",
        .notes = "A null result stays null. OUT and INOUT arguments work on PostgreSQL and MySQL.",
        .error_code = "DBP001",
    });
}

} // namespace lather
