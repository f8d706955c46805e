#include "steps/nested/child.hpp"

#include "engine/base/text.hpp"
#include "engine/flow/run.hpp"
#include "engine/job/job_run.hpp"

#include <algorithm>

namespace lather {

void ChildOptions::describe(Spec& spec, const ChildPaths& paths) {
    using Method = ChildReference::Method;
    spec.choice("specification_method", written_.method,
                {{"filename", Method::File}, {"rep_name", Method::Name}, {"rep_ref", Method::Id}},
                "How the child is named.");
    spec.text("filename", written_.file, "The child's file. It takes variables.");
    spec.text(paths.directory, written_.directory, "The child's directory in a repository. It takes variables.");
    spec.text(paths.name, written_.name, "The child's name in a repository. It takes variables.");
    spec.text(paths.id, written_.id, "The child's id in a repository.");
}

ChildReference ChildOptions::reference(const Variables& variables) const {
    using Method = ChildReference::Method;
    ChildReference child = written_;
    // Old files have no method, and Spoon leaves a stale one behind.
    const auto is_named_by = [&](Method method) {
        return !(method == Method::File ? child.file : method == Method::Name ? child.name : child.id).empty();
    };
    const std::array methods{child.method, Method::File, Method::Name, Method::Id};
    const auto* const method = std::ranges::find_if(methods, is_named_by);
    if (method == methods.end()) {
        throw Error(kind_ == DocumentKind::Job ? "it names no job" : "it names no transformation");
    }
    child.method = *method;
    child.file =
        child.method == Method::File ? variables.expand_all(trimmed(child.file)) : variables.expand(child.file);
    for (std::string* const part : {&child.directory, &child.name}) {
        *part = child.method == Method::Name ? variables.expand_all(*part) : variables.expand(*part);
    }
    return child;
}

StoredDocument ChildOptions::find(const Scope& caller, const Variables& variables) const {
    return caller.library().find(kind_, reference(variables), caller.definition.place());
}

bool ChildOptions::is_unknown(const Variables& variables) const {
    try {
        reference(variables);
        return false;
    } catch (const UnsetVariable&) {
        return true;
    }
}

void ChildOptions::check(const Environment& caller,
                         const std::function<RunOptions(const Definition&)>& options_for) const {
    Scope& scope = scope_of(caller);
    if (is_unknown(caller.variables())) {
        scope.report({{.message = std::string(unknown_child_warning),
                       .step = caller.identity().name,
                       .is_warning = true,
                       .file = scope.definition.origin(),
                       .in_job = scope.definition.kind() == DocumentKind::Job}});
        return;
    }
    const StoredDocument stored = find(scope, caller.variables());
    try {
        const Definition child(kind_, stored);
        if (scope.is_new_to_check(child)) {
            scope.report(kind_ == DocumentKind::Job
                             ? check_job(Job(stored), scope.registry, options_for(child))
                             : Run::check(Transformation(stored), scope.registry, options_for(child)));
        }
    } catch (const Refusal& refusal) {
        scope.report({refusal.problem});
    }
}

RunOptions options_for_child(const Environment& caller, const Log& log) {
    return scope_of(caller).options_for_child(caller.variables(), log);
}

void pass_parameters(RunOptions& options, const Definition& child, const NamedValues& listed, bool inherit) {
    for (const NamedParameter& parameter : child.parameters()) {
        const bool is_listed = std::ranges::count(listed, parameter.name, &NamedValues::value_type::first) > 0;
        if (const auto value = inherit && !is_listed ? options.variables.find(parameter.name) : std::nullopt) {
            options.parameters.emplace_back(parameter.name, *value);
        }
    }
    for (const auto& [name, value] : listed) {
        if (child.declares(name)) {
            options.parameters.emplace_back(name, value);
        } else if (!name.empty()) {
            options.variables.set(name, value);
        }
    }
}

std::string field_string(const Schema& schema, const Batch& row, std::size_t field, const Conventions& conventions) {
    return row_strings(Schema({schema[field]}), Batch({row[field]}, 1), conventions).front();
}

} // namespace lather
