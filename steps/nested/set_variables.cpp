// The job entry and the step that set variables.
#include "engine/base/descriptor.hpp"
#include "engine/data/java_text.hpp"
#include "engine/flow/host.hpp"
#include "engine/flow/scope.hpp"
#include "engine/io/file_name.hpp"
#include "engine/io/paths.hpp"

namespace lather {
namespace {

void describe_scope(Spec& spec, std::string_view path, VariableScope& scope, std::string_view help) {
    spec.choice(path, scope,
                {{"JVM", VariableScope::Process},
                 {"CURRENT_JOB", VariableScope::CurrentJob},
                 {"PARENT_JOB", VariableScope::ParentJob},
                 {"GP_JOB", VariableScope::GrandparentJob},
                 {"ROOT_JOB", VariableScope::RootJob},
                 {"Valid in the Java Virtual Machine", VariableScope::Process},
                 {"Valid in the parent job", VariableScope::ParentJob},
                 {"Valid in the grand-parent job", VariableScope::GrandparentJob},
                 {"Valid in the root job", VariableScope::RootJob}},
                help);
}

constexpr std::string_view scope_help = "How far up it is set. JVM is everywhere in this run.";

/// Its value may be a password.
void log_setting(const Environment& environment, const std::string& name) {
    environment.log().detailed("Set the variable " + name);
}

struct Assignment {
    std::string name;
    std::string value;
    VariableScope scope = VariableScope::Process;

    void describe(Spec& spec) {
        spec.text("variable_name", name, "The variable.");
        spec.text("variable_value", value, "Its value.");
        describe_scope(spec, "variable_type", scope, scope_help);
    }
};

struct SetVariablesEntry {
    std::string file;
    VariableScope file_scope = VariableScope::Process;
    bool expands = false;
    std::vector<Assignment> listed;

    void describe(Spec& spec) {
        spec.location("filename", file, "A properties file in UTF-8, whose variables are set first.");
        describe_scope(spec, "file_variable_type", file_scope, "How far up the file's variables are set.");
        spec.flag("replacevars", expands, "Replaces variables in the names and values now.");
        spec.list("fields/field", listed, "The variables to set, in order.");
    }

    std::vector<Assignment> assignments(bool with_file) const {
        std::vector<Assignment> all;
        if (with_file) {
            const std::string bytes = read_file(local_path(file));
            for (auto& [name, value] : within(file, [&] { return parse_properties(bytes); })) {
                all.push_back({std::move(name), std::move(value), file_scope});
            }
        }
        all.insert(all.end(), listed.begin(), listed.end());
        return all;
    }

    std::string spelled(const std::string& text, const Variables& variables) const {
        return expands ? variables.expand(text) : text;
    }

    /// The variables often name children, which a check can then follow.
    void check(const Environment& environment) const {
        if (Scope& job = scope_of(environment); job.facts.checking) {
            for (const auto& [name, value, scope] :
                 assignments(!file.empty() && status_of(local_path(file)).exists())) {
                // An empty or self-made value stands for one that the run will work out.
                const std::string text = job.variables().expand(value);
                job.set_variable(spelled(name, job.variables()),
                                 text.empty() || text.find("${") != std::string::npos ? unknown_value(name) : text,
                                 VariableScope::CurrentJob);
            }
        }
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        for (const auto& [name, value, scope] : assignments(!file.empty())) {
            context.set_variable(spelled(name, context.variables()), spelled(value, context.variables()), scope);
            log_setting(context, name);
        }
        return true;
    }
};

struct FieldAssignment {
    std::string field;
    std::string variable;
    std::string otherwise;
    VariableScope scope = VariableScope::Process;

    void describe(Spec& spec) {
        spec.field("field_name", field, "The field that has the value.");
        spec.text("variable_name", variable, "The variable.");
        describe_scope(spec, "variable_type", scope, scope_help);
        spec.expanded("default_value", otherwise, "Its value if no row comes.");
    }
};

struct Options {
    std::vector<FieldAssignment> assignments;
    bool uses_masks = false;

    void describe(Spec& spec) {
        spec.list("fields/field", assignments, "The variables to set.");
        spec.flag("use_formatting", uses_masks, "Spells numbers and dates by their fields' masks.");
    }
};

class SetVariable final : public BatchStep {
public:
    SetVariable(const Options& options, Binding& binding) : options_(options), input_(binding.input()) {
        for (const FieldAssignment& assignment : options.assignments) {
            if (assignment.variable.empty()) {
                throw Error("a variable has no name");
            }
            // With no rows to come, only the defaults count.
            if (!input_.empty()) {
                input_.index_of(assignment.field);
            }
        }
    }

    void process(const Batch& batch, Context& context) override {
        if (rows_ == 0) {
            const Batch row = batch.slice(0, 1);
            for (const FieldAssignment& assignment : options_.assignments) {
                set(assignment, text_of(row, assignment.field, context), context);
            }
        }
        rows_ += batch.rows();
        if (rows_ > 1) {
            throw Error("it takes one row, and more than one came");
        }
        context.emit(batch);
    }

    void finish(Context& context) override {
        for (const FieldAssignment& assignment : options_.assignments) {
            if (rows_ == 0 && !assignment.otherwise.empty()) {
                set(assignment, assignment.otherwise, context);
            }
        }
    }

private:
    static void set(const FieldAssignment& assignment, const std::string& value, Context& context) {
        scope_of(context).set_variable(assignment.variable, value, assignment.scope);
        log_setting(context, assignment.variable);
    }

    std::string text_of(const Batch& row, const std::string& field, const Context& context) const {
        const std::size_t index = input_.index_of(field);
        const Column& column = row[index];
        const Column text = options_.uses_masks
                                ? Converter::formatter(input_[index], context.conventions())(column)
                                : JavaText(input_[index], JavaText::Style::Compatible, context.conventions())(column);
        return std::string(text.texts().front());
    }

    const Options& options_;
    Schema input_;
    std::size_t rows_ = 0;
};

} // namespace

EntryType set_variables_entry_type() {
    return entry_type<SetVariablesEntry>({.id = "SET_VARIABLES",
                                          .title = "Set variables",
                                          .summary = "Sets variables from a list or a properties file."});
}

StepType set_variable_type() {
    return step_type<SetVariable, Options>({
        .id = "SetVariable",
        .title = "Set variables",
        .summary = "Sets variables of the calling jobs from the fields of one row.",
        .notes = "A second row fails the run, but the values of the first stay set. The other steps of the same "
                 "transformation do not see the new values.",
    });
}

} // namespace lather
