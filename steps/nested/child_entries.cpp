// The job entries that run a transformation and a job.
#include "engine/base/text.hpp"
#include "engine/flow/run.hpp"
#include "engine/job/entry_host.hpp"
#include "engine/job/entry_log.hpp"
#include "steps/nested/child.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

struct EntryParameter {
    std::string name;
    std::string field;
    std::string value;

    void describe(Spec& spec) {
        spec.text("name", name, "The parameter's name.");
        spec.text("stream_name", field, "With exec_per_row, the field that gives its value.");
        spec.expanded("value", value, "Its value.");
    }
};

/// The result row that one run is for.
struct CurrentRow {
    const Schema& schema;
    const Batch& values;
};

class ChildEntry {
public:
    explicit ChildEntry(DocumentKind kind) : child_(kind) {}
    virtual ~ChildEntry() = default;

    void check(const Environment& environment) const {
        if (!run_configuration_.empty() && !same_name(run_configuration_, "Pentaho local")) {
            throw Error(
                fmt::format("Lather has no run configuration {}, only 'Pentaho local'", in_quotes(run_configuration_)));
        }
        if (environment.run_facts().checking) {
            child_.check(environment, [&](const Definition& child) {
                return options_for(child, environment, environment.log(), nullptr);
            });
        }
    }

protected:
    void describe_call(Spec& spec, const ChildPaths& paths) {
        child_.describe(spec, paths);
        spec.flag("exec_per_row", for_each_row_, "Runs the child once for each result row, until a run fails.");
        spec.flag("arg_from_previous", arguments_from_row_,
                  "The row's values are the child's arguments, and no longer its result row.");
        spec.list("parameters/parameter", parameters_, "Values for the child's parameters.");
        spec.flag("parameters/pass_all_parameters", passes_all_, "The child's other parameters get this job's values.");
        log_.describe(spec);
        spec.expanded("run_configuration", run_configuration_, "Only Pentaho local.");
        describe_remote(spec, "slave_server_name", "running on another server");
    }

    /// A run configuration takes the place of these older options, which Spoon goes on saving.
    void describe_remote(Spec& spec, std::string_view path, std::string_view feature) const {
        if (run_configuration_.empty()) {
            spec.unsupported(path, feature);
        }
    }

    /// `run` runs the child once, and puts its outcome in the result.
    template <class Child, class RunChild> bool call(EntryContext& context, Result& result, RunChild run) const {
        return log_.with_log(context, result, [&](const Log& log) {
            const Child child(child_.find(scope_of(context), context.variables()));
            repeat(context, result, [&](const CurrentRow* row) {
                RunOptions options = options_for(child, context, log, row);
                if (row) {
                    result.rows = {};
                    if (!arguments_from_row_) {
                        options.previous.rows.add(row->schema, row->values);
                    }
                }
                run(child, std::move(options));
                context.cancellation().check();
            });
            return result.counters.errors == 0;
        });
    }

    /// What a row gives a parameter. While checking there is none yet.
    std::string value_from(const CurrentRow* row, const EntryParameter& parameter,
                           const Environment& environment) const {
        if (!row) {
            return for_each_row_ ? unknown_value(parameter.name) : "";
        }
        const std::size_t field =
            within("parameter " + in_quotes(parameter.name), [&] { return row->schema.index_of(parameter.field); });
        return field_string(row->schema, row->values, field, environment.conventions());
    }

    virtual void give_parameters(RunOptions& options, const Definition& child, const Environment& environment,
                                 const CurrentRow* row) const = 0;

    std::vector<EntryParameter> parameters_;
    bool passes_all_ = true;
    bool for_each_row_ = false;
    bool arguments_from_row_ = false;

private:
    /// A resumed job skips the runs that had finished.
    void repeat(EntryContext& context, Result& result, const std::function<void(const CurrentRow*)>& run) const {
        auto& host = dynamic_cast<EntryHost&>(context);
        const ResultRows rows = result.rows;
        std::size_t to_skip = host.restore_runs(result);
        const auto succeeds = [&](const CurrentRow* row) {
            if (to_skip > 0) {
                --to_skip;
                return true;
            }
            run(row);
            if (result.counters.errors == 0) {
                host.note_run_done(result);
            }
            return result.counters.errors == 0;
        };
        if (!for_each_row_) {
            succeeds(nullptr);
            return;
        }
        rows.all_of([&](const Schema& schema, const Batch& batch) {
            bool goes_on = true;
            for (std::size_t row = 0; goes_on && row < batch.rows(); ++row) {
                const Batch values = batch.slice(row, 1);
                const CurrentRow current{schema, values};
                goes_on = succeeds(&current);
            }
            return goes_on;
        });
    }

    RunOptions options_for(const Definition& child, const Environment& environment, const Log& log,
                           const CurrentRow* row) const {
        RunOptions options = options_for_child(environment, log);
        give_parameters(options, child, environment, row);
        const Node& element = dynamic_cast<const EntryHost&>(environment).element();
        std::vector<std::string> own;
        while (const Node* const argument = element.find(fmt::format("argument{}", own.size()))) {
            own.push_back(environment.variables().expand(argument->text));
        }
        if (arguments_from_row_ && row) {
            options.arguments = row_strings(row->schema, row->values, environment.conventions());
        } else if (!own.empty()) {
            options.arguments = std::move(own);
        }
        return options;
    }

    ChildOptions child_;
    EntryLogOptions log_;
    std::string run_configuration_;
};

/// The counters become the child's, and its files join the others.
void take_outcome(Result& result, const Result& child) {
    result.counters = child.counters;
    result.deleted = child.deleted;
    result.files_retrieved = child.files_retrieved;
    result.files.add(child.files);
}

class TransformationEntry final : public ChildEntry {
public:
    TransformationEntry() : ChildEntry(DocumentKind::Transformation) {}

    void describe(Spec& spec) {
        describe_call(spec, {"transname", "directory", "trans_object_id"});
        spec.flag("clear_rows", clears_rows_, "Drops the result rows first.");
        spec.flag("clear_files", clears_files_, "Drops the result files first.");
        describe_remote(spec, "cluster", "running on a cluster");
    }

    bool execute(EntryContext& context, Result& result) const {
        return call<Transformation>(context, result, [&](const Transformation& child, RunOptions options) {
            if (clears_rows_) {
                result.rows = {};
            }
            if (clears_files_) {
                result.files = {};
            }
            result.rows.add(options.previous.rows);
            options.previous = result;
            const RunResult ended =
                Run(child, scope_of(context).registry, std::move(options)).execute(context.cancellation());
            if (ended.result.stopped && !context.cancellation().requested()) {
                context.log().warning(child.origin() +
                                      " was aborted without failing, so it kept nothing but the job goes on");
            }
            take_outcome(result, ended.result);
            if (ended.gives_rows) {
                result.rows = ended.result.rows;
            }
        });
    }

private:
    void give_parameters(RunOptions& options, const Definition& child, const Environment& environment,
                         const CurrentRow* row) const override {
        NamedValues listed;
        for (const EntryParameter& parameter : parameters_) {
            const bool by_field = trimmed(parameter.value).empty() && !trimmed(parameter.field).empty();
            const std::string value = by_field ? value_from(row, parameter, environment) : parameter.value;
            listed.emplace_back(parameter.name,
                                value.empty() ? environment.variables().find(parameter.name).value_or("") : value);
        }
        pass_parameters(options, child, listed, passes_all_);
    }

    bool clears_rows_ = false;
    bool clears_files_ = false;
};

class SubJobEntry final : public ChildEntry {
public:
    SubJobEntry() : ChildEntry(DocumentKind::Job) {}

    void describe(Spec& spec) {
        describe_call(spec, {"jobname", "directory", "job_object_id"});
        spec.flag("params_from_previous", copies_parameters_, "As pass_all_parameters.");
    }

    bool execute(EntryContext& context, Result& result) const {
        return call<Job>(context, result, [&](const Job& child, RunOptions options) {
            options.previous.rows.add(result.rows);
            options.previous.files = result.files;
            options.previous.exit_status = result.exit_status;
            options.previous.counters = result.counters;
            const Result ended = dynamic_cast<EntryHost&>(context).run_job(child, std::move(options));
            take_outcome(result, ended);
            result.counters.errors += ended.succeeded ? 0 : 1;
            if (!ended.rows.empty()) {
                result.rows = ended.rows;
            }
        });
    }

private:
    /// Later values win, unless they are empty.
    void give_parameters(RunOptions& options, const Definition& /*child*/, const Environment& environment,
                         const CurrentRow* row) const override {
        if (passes_all_ || copies_parameters_) {
            const Scope& job = scope_of(environment);
            std::ranges::copy_if(job.options.parameters, std::back_inserter(options.parameters),
                                 [&](const auto& given) { return job.definition.declares(given.first); });
        }
        for (const EntryParameter& parameter : parameters_) {
            options.parameters.emplace_back(parameter.name, trimmed(parameter.field).empty()
                                                                ? parameter.value
                                                                : value_from(row, parameter, environment));
        }
    }

    bool copies_parameters_ = false;
};

} // namespace

EntryType transformation_entry_type() {
    return entry_type<TransformationEntry>({
        .id = "TRANS",
        .title = "Transformation",
        .summary = "Runs a transformation, once or for each result row.",
        .notes = "A listed parameter that the child does not declare becomes a variable. An empty one takes the job's "
                 "variable of that name, or else its default. The result rows stay unless the child copies rows to "
                 "the result. `argument0`, `argument1` and so on replace the job's arguments.",
    });
}

EntryType job_entry_type() {
    return entry_type<SubJobEntry>({
        .id = "JOB",
        .title = "Job",
        .summary = "Runs another job, once or for each result row.",
        .notes = "As in Kettle, only parameters that the child declares are passed, and pass_all_parameters passes the "
                 "values that this job was given, not its defaults. `argument0`, `argument1` and so on replace the "
                 "job's arguments.",
    });
}

} // namespace lather
