// The steps that run a transformation or a job for each row, or for each group of rows.
#include "engine/base/log_copy.hpp"
#include "engine/base/text.hpp"
#include "engine/data/neighbours.hpp"
#include "engine/flow/run.hpp"
#include "engine/io/paths.hpp"
#include "engine/job/job_run.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/nested/child.hpp"
#include "steps/nested/declared_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

struct Execution {
    Result result;
    std::int64_t milliseconds = 0;
    std::string log_text;
    std::string id;
};

/// One field of the row that tells how a run went.
struct OutcomeField {
    std::string_view path;
    std::string_view help;
    Type type;
    int length;
    Value (*value)(const Execution&);
};

template <std::int64_t Counters::*Member> Value counter(const Execution& run) {
    return run.result.counters.*Member;
}

constexpr std::array<OutcomeField, 14> outcome_fields{{
    {"execution_time_field", "The field for the run's milliseconds.", Type::Integer, 15,
     [](const Execution& run) -> Value { return run.milliseconds; }},
    {"execution_result_field", "The field for whether it succeeded.", Type::Boolean, -1,
     [](const Execution& run) -> Value { return run.result.succeeded; }},
    {"execution_errors_field", "The field for its errors.", Type::Integer, 9, counter<&Counters::errors>},
    {"execution_lines_read_field", "The field for its rows read.", Type::Integer, 9, counter<&Counters::read>},
    {"execution_lines_written_field", "The field for its rows written.", Type::Integer, 9, counter<&Counters::written>},
    {"execution_lines_input_field", "The field for its rows input.", Type::Integer, 9, counter<&Counters::input>},
    {"execution_lines_output_field", "The field for its rows output.", Type::Integer, 9, counter<&Counters::output>},
    {"execution_lines_rejected_field", "The field for its rows rejected.", Type::Integer, 9,
     counter<&Counters::rejected>},
    {"execution_lines_updated_field", "The field for its rows updated.", Type::Integer, 9, counter<&Counters::updated>},
    {"execution_lines_deleted_field", "The field for its rows deleted.", Type::Integer, 9,
     [](const Execution& run) -> Value { return run.result.deleted; }},
    {"execution_files_retrieved_field", "The field for its files retrieved.", Type::Integer, 9,
     [](const Execution& run) -> Value { return run.result.files_retrieved; }},
    {"execution_exit_status_field", "The field for its exit status.", Type::Integer, 3,
     [](const Execution& run) -> Value { return std::int64_t{run.result.exit_status}; }},
    {"execution_log_text_field", "The field for its log.", Type::String, -1,
     [](const Execution& run) -> Value { return run.log_text; }},
    {"execution_log_channelid_field", "The field for an id of the run.", Type::String, 50,
     [](const Execution& run) -> Value { return run.id; }},
}};

struct ExecutorParameter {
    std::string name;
    std::string field;
    std::string value;

    void describe(Spec& spec) {
        spec.text("variable", name, "The child's parameter or variable.");
        spec.field("field", field, "The field that gives its value.");
        spec.expanded("input", value, "A fixed value.");
    }
};

struct Options {
    DocumentKind kind;
    ChildOptions child{kind};
    std::int64_t group_size = -1;
    std::string group_field;
    std::int64_t group_milliseconds = 0;
    std::vector<ExecutorParameter> parameters;
    bool inherits = false;
    std::string outcome_step;
    std::array<std::string, outcome_fields.size()> outcome_names;
    std::string rows_step;
    DeclaredFields declared;
    std::string files_step;
    std::string file_field;
    std::string input_step;

    void describe(Spec& spec) {
        const bool is_job = kind == DocumentKind::Job;
        child.describe(
            spec, {is_job ? "job_name" : "trans_name", "directory_path", is_job ? "job_object_id" : "trans_object_id"});
        spec.integer("group_size", group_size, "Rows for each run; 0 for all. If it is empty, the next two decide.");
        spec.expanded("group_field", group_field, "Neighbouring rows with one value in this field go to one run.");
        spec.integer("group_time", group_milliseconds, "The rows that come within these milliseconds go to one run.");
        spec.list("parameters/variablemapping", parameters, "The child's parameters and variables.");
        spec.flag("parameters/inherit_all_vars", inherits,
                  "The child's other parameters take the variables of the same names.");
        spec.target_step("execution_result_target_step", outcome_step,
                         "Gets a row for each run, with the fields that are named below.");
        for (std::size_t index = 0; index < outcome_fields.size(); ++index) {
            spec.text(outcome_fields[index].path, outcome_names[index], outcome_fields[index].help);
        }
        spec.target_step("result_rows_target_step", rows_step, "Gets the child's result rows.");
        declared.describe(spec, "result_rows_field", "Their layout if there are none.");
        spec.target_step("result_files_target_step", files_step, "Gets a row for each of the child's result files.");
        spec.text("result_files_file_name_field", file_field, "The field for the file's URL.");
        if (!is_job) {
            spec.target_step("executors_output_step", input_step, "Gets the incoming rows.");
        }
    }
};

template <DocumentKind Kind> struct OptionsFor : Options {
    OptionsFor() : Options{Kind} {}
};

class Executor final : public BatchStep {
public:
    Executor(const Options& options, Binding& binding)
        : options_(options), host_(dynamic_cast<StepHost&>(binding)), scope_(host_.scope()), input_(binding.input()) {
        if (scope_.is_preview()) {
            throw Error("its child may write, and a preview writes nothing");
        }
        for (const ExecutorParameter& parameter : options.parameters) {
            fields_.push_back(input_.find(parameter.field));
            if (!fields_.back() && !parameter.field.empty()) {
                if (is_job()) {
                    input_.index_of(parameter.field);
                }
                binding.warn(fmt::format("there is no field {} for the parameter {}", in_quotes(parameter.field),
                                         in_quotes(parameter.name)));
            }
        }
        if (options.group_size < 0 && !options.group_field.empty()) {
            neighbours_.emplace(KeyEncoder(input_, {input_.index_of(options.group_field)}, binding.conventions()));
        }
        bind_targets(binding);
        if (binding.run_facts().checking) {
            options.child.check(binding,
                                [&](const Definition& child) { return options_for(child, binding, binding.log()); });
        }
    }

    void process(const Batch& batch, Context& context) override {
        if (input_target_) {
            host_.emit_apart(*input_target_, batch);
        }
        const RowList starts = neighbours_ ? neighbours_->starts(batch) : RowList();
        const bool is_timed = options_.group_size < 0 && !neighbours_ && options_.group_milliseconds > 0;
        if (is_timed && current_instant().millis - last_run_.millis >= options_.group_milliseconds) {
            run_group(context);
        }
        for (std::size_t first = 0; first < batch.rows();) {
            std::size_t end = batch.rows();
            if (options_.group_size > 0) {
                end = std::min(end, first + static_cast<std::size_t>(options_.group_size) - group_.size());
            } else if (std::ranges::binary_search(starts, first)) {
                run_group(context);
            }
            if (const auto next = std::ranges::upper_bound(starts, first); next != starts.end()) {
                end = *next;
            }
            add_to_group(batch.slice(first, end - first));
            if (std::cmp_equal(group_.size(), options_.group_size)) {
                run_group(context);
            }
            first = end;
        }
    }

    void finish(Context& context) override {
        run_group(context);
        if (failed_runs_ > 0 && !outcome_target_) {
            context.log().warning(
                fmt::format("{} of {} runs failed, and no step gets the execution result", failed_runs_, runs_));
        }
        if (rows_target_ && !gave_rows_ && !options_.declared.empty()) {
            context.announce_output(options_.declared.schema(context.conventions()));
        }
    }

private:
    bool is_job() const { return options_.kind == DocumentKind::Job; }

    /// The result rows are the step's own output, since only the child knows their layout.
    void bind_targets(Binding& binding) {
        for (std::size_t index = 0; index < outcome_fields.size(); ++index) {
            if (const OutcomeField& field = outcome_fields[index]; !options_.outcome_names[index].empty()) {
                outcome_.add(made_field(options_.outcome_names[index], field.type, binding.conventions(), field.length,
                                        field.length < 0 ? -1 : 0));
            }
        }
        // Spoon keeps the name of a target whose hop was removed.
        outcome_target_ = host_.find_target(options_.outcome_step);
        files_target_ = host_.find_target(options_.files_step);
        input_target_ = host_.find_target(options_.input_step);
        rows_target_ = host_.find_target(options_.rows_step);
        for (Target each; each.id < host_.target_count(); ++each.id) {
            if (each != rows_target_) {
                host_.set_apart(
                    each, each == outcome_target_ ? outcome_
                          : each == files_target_
                              ? Schema({{options_.file_field.empty() ? "FileName" : options_.file_field, Type::String}})
                              : input_);
            }
        }
        if (rows_target_) {
            binding.defer_output();
        }
    }

    void add_to_group(const Batch& rows) {
        if (group_.empty()) {
            store_ = scope_.make_store();
        }
        // As in Kettle, a job's parameters come from the group's first row, and a transformation's from its last.
        if (group_.empty() || !is_job()) {
            parameter_row_ = rows.slice(is_job() ? 0 : rows.rows() - 1, 1);
        }
        group_.add(input_, store_, rows);
    }

    RunOptions options_for(const Definition& child, const Environment& environment, const Log& log) const {
        NamedValues listed;
        for (std::size_t index = 0; const auto& [name, field, fixed] : options_.parameters) {
            const std::optional<std::size_t> place = fields_[index++];
            std::string value = !place ? ""
                                : parameter_row_.empty()
                                    ? unknown_value(name)
                                    : field_string(input_, parameter_row_, *place, environment.conventions());
            if (!trimmed(fixed).empty() && (is_job() || trimmed(value).empty())) {
                value = fixed;
            } else if (field.empty() && (options_.inherits || is_job())) {
                value = environment.variables().find(name).value_or("");
            }
            listed.emplace_back(name, std::move(value));
        }
        RunOptions options = options_for_child(environment, log);
        pass_parameters(options, child, listed, options_.inherits);
        return options;
    }

    Result run_child(Context& context, const Log& log) {
        if (!job_ && !transformation_) {
            StoredDocument stored = options_.child.find(scope_, context.variables());
            is_job() ? void(job_.emplace(std::move(stored))) : void(transformation_.emplace(std::move(stored)));
        }
        RunOptions options = options_for(job_ ? static_cast<const Definition&>(*job_) : *transformation_, context, log);
        options.previous.rows = std::exchange(group_, {});
        if (job_) {
            return run_job(*job_, scope_.registry, std::move(options), context.cancellation());
        }
        return Run(*transformation_, scope_.registry, std::move(options)).execute(context.cancellation()).result;
    }

    void run_group(Context& context) {
        if (group_.empty()) {
            return;
        }
        last_run_ = current_instant();
        const auto log_text = std::make_shared<LogText>();
        Execution run{run_child(context, outcome_target_ ? context.log().copied_to(log_text) : context.log())};
        context.cancellation().check();
        if (scope_.ran_away()) {
            throw Error("its child ran away");
        }
        run.milliseconds = current_instant().millis - last_run_.millis;
        run.log_text = log_text->text();
        run.id = fmt::format("{:x}-{}-{}", context.run_facts().started.millis, context.identity().copy, ++runs_);
        failed_runs_ += run.result.succeeded ? 0 : 1;
        report(run, context);
    }

    void report(const Execution& run, Context& context) {
        if (rows_target_) {
            run.result.rows.for_each_batch([&](const Schema& schema, const Batch& batch) {
                context.announce_output(schema);
                context.emit(batch);
                gave_rows_ = true;
            });
        }
        if (outcome_target_) {
            Batch row(1);
            for (std::size_t index = 0; index < outcome_fields.size(); ++index) {
                if (const OutcomeField& field = outcome_fields[index]; !options_.outcome_names[index].empty()) {
                    row.add(Column::repeated(field.type, field.value(run), 1));
                }
            }
            host_.emit_apart(*outcome_target_, row);
        }
        if (files_target_) {
            ColumnBuilder urls(Type::String);
            for (const ResultFile& file : run.result.files.all()) {
                urls.append(file_url(file.path));
            }
            const std::size_t rows = urls.size();
            host_.emit_apart(*files_target_, Batch({urls.finish()}, rows));
        }
    }

    const Options& options_;
    StepHost& host_;
    Scope& scope_;
    Schema input_;
    std::vector<std::optional<std::size_t>> fields_; ///< of each parameter
    std::optional<Neighbours> neighbours_;
    Schema outcome_;
    std::optional<Target> outcome_target_, rows_target_, files_target_, input_target_;

    std::optional<Job> job_;
    std::optional<Transformation> transformation_;
    std::shared_ptr<BatchStore> store_;
    ResultRows group_;
    Batch parameter_row_;
    Instant last_run_ = current_instant();
    std::int64_t runs_ = 0;
    std::int64_t failed_runs_ = 0;
    bool gave_rows_ = false;
};

constexpr std::string_view notes =
    "The group's rows are the child's result rows. Each run commits by itself. As in Kettle, a run that fails does not "
    "fail this one: test the execution result. A run that was aborted counts as failed.";

} // namespace

StepType transformation_executor_type() {
    return step_type<Executor, OptionsFor<DocumentKind::Transformation>>(
        {.id = "TransExecutor",
         .title = "Transformation executor",
         .summary = "Runs a transformation for each row or group of rows.",
         .notes = notes});
}

StepType job_executor_type() {
    return step_type<Executor, OptionsFor<DocumentKind::Job>>({.id = "JobExecutor",
                                                               .title = "Job executor",
                                                               .summary = "Runs a job for each row or group of rows.",
                                                               .notes = notes});
}

} // namespace lather
