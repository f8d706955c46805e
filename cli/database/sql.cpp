#include "cli/kettle/run_arguments.hpp"
#include "engine/database/run_log.hpp"
#include "engine/flow/scope.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/row_writer.hpp"
#include "steps/builtin.hpp"
#include "steps/database/writer_step.hpp"

#include "engine/base/text.hpp"

#include <set>

namespace lather {
namespace {

class SqlCommand final : public Command {
public:
    SqlCommand() { common_.level = "Error"; }

    void describe(Arguments& arguments) override { common_.describe(arguments); }

    int run(const Cancellation& stop) override {
        const StoredDocument stored = load_stored(common_.file);
        kind_of(stored) == DocumentKind::Job ? plan_job({DocumentKind::Job, stored}, stop)
                                             : plan(Transformation(stored), stop);
        if (printed_.empty()) {
            standard_output().write("-- The tables need no change.\n");
        }
        return 0;
    }

private:
    void plan_job(const Definition& job, const Cancellation& stop) {
        const Scope scope(job, builtin_steps(), common_.options_for(job), false);
        const Variables variables = scope.variables();
        const std::optional<RunLog> log = RunLog::of(*scope.facts.document, variables);
        print("the log table", log ? log->table_statements(stop) : "");
    }

    void plan(const Transformation& transformation, const Cancellation& stop) {
        Run run(transformation, builtin_steps(), common_.options_for(transformation));
        std::set<std::string> seen;
        run.inspect(stop, [&](Step& step, Context& context) {
            const std::string subject = "step " + in_quotes(context.identity().name);
            if (auto* const writer = dynamic_cast<WriterStep*>(&step)) {
                print(subject, within(subject, [&] { return writer->table_statements(context); }));
            }
            seen.insert(context.identity().name);
            if (seen.size() == 1) {
                const std::optional<RunLog> log = RunLog::of(*context.run_facts().document, context.variables());
                log_statements_ = log ? log->table_statements(stop) : "";
            }
        });
        print("the log table", log_statements_);
        for (const StepOutcome& step : run.steps()) {
            if (seen.insert(step.identity.name).second) {
                print("step " + in_quotes(step.identity.name), "-- Not planned: the rows that reach " +
                                                                   in_quotes(step.identity.name) +
                                                                   " are known only once a query has run.\n");
            }
        }
    }

    /// Two steps that fill one table would both create it.
    void print(const std::string& subject, const std::string& statements) {
        if (!statements.empty() && printed_.insert(statements).second) {
            standard_output().write("-- For " + subject + '\n' + statements + '\n');
        }
    }

    RunArguments common_;
    std::string log_statements_;
    std::set<std::string> printed_;
};

} // namespace

CommandType sql_command() {
    return {"sql",
            "Prints the CREATE and ALTER TABLE statements that a transformation's outputs, or a job's log table, need. "
            "It runs none.",
            std::make_unique<SqlCommand>()};
}

} // namespace lather
