// A mapping is a transformation that stands in for one step. The engine splices it in (engine/flow/splice.hpp).
#include "engine/base/text.hpp"
#include "engine/flow/splice.hpp"
#include "steps/nested/child.hpp"
#include "steps/nested/declared_fields.hpp"

#include <algorithm>

namespace lather {
namespace {

class PassRows : public MapStep {
public:
    PassRows() = default;
    PassRows(const NoOptions& /*options*/, Binding& /*binding*/) {}

    Batch map(const Batch& batch, Faults& /*faults*/) const override { return batch; }
};

struct Port {
    std::string from;
    std::string to;
    bool is_main = false;
    bool renames_back = false;
    std::vector<Rename> renames;

    void describe(Spec& spec, bool is_input) {
        spec.text("input_step", from,
                  is_input ? "The step here that the rows come from. Empty for all others."
                           : "The child's Mapping output. Empty for its only one.");
        spec.text("output_step", to,
                  is_input ? "The child's Mapping input. Empty for its only one."
                           : "The step here that the rows go to. Empty for all others.");
        spec.flag("main_path", is_main, "It is the main path.");
        if (is_input) {
            spec.flag("rename_on_output", renames_back, "The fields get their old names back when they leave.");
        }
        spec.list("connector", renames, "Fields to rename.", [&](Rename& rename) {
            spec.text("parent", rename.from, "The old name.");
            spec.text("child", rename.to, "The new name.");
            rename.required = is_input;
        });
    }
};

class MappingOptions final : public StepOptions, public Splicing {
public:
    explicit MappingOptions(bool is_simple) : is_simple_(is_simple) {}

    void describe(Spec& spec) override {
        child_.describe(spec, {"trans_name", "directory_path", "trans_object_id"});
        spec.list("mappings/input/mapping", inputs_, "Where rows enter the child.",
                  [&](Port& port) { port.describe(spec, true); });
        spec.list("mappings/output/mapping", outputs_, "Where rows leave it.",
                  [&](Port& port) { port.describe(spec, false); });
        spec.list("mappings/parameters/variablemapping", parameters_, "The child's parameters and variables.",
                  [&](auto& parameter) {
                      spec.text("variable", parameter.first, "The name.");
                      spec.expanded("input", parameter.second, "The value. Empty for that of the variable here.");
                  });
        spec.flag("mappings/parameters/inherit_all_vars", inherits_,
                  "The child's other parameters take the variables of the same names.");
        if (!is_simple_) {
            spec.unsupported("input/connector|output/connector", "the mapping layout of Kettle 2");
        }
    }

    Splice splice(Scope& caller) const override {
        const Variables variables = caller.variables();
        Splice splice{Transformation(child_.find(caller, variables)), caller.options_for_child(variables, caller.log),
                      "MappingInput", "MappingOutput"};
        NamedValues listed = parameters_;
        for (auto& [name, value] : listed) {
            value = trimmed(value).empty() ? variables.find(name).value_or("") : value;
        }
        pass_parameters(splice.options, splice.child, listed, inherits_);

        std::vector<Rename> back;
        for (const Port& port : ports(inputs_, splice.child, splice.input_type)) {
            splice.inputs.push_back(
                {is_simple_ || (port.is_main && inputs_.size() == 1) ? "" : port.from, port.to, port.renames});
            for (const Rename& rename : port.renames_back ? port.renames : std::vector<Rename>()) {
                back.push_back({rename.to, rename.from});
            }
        }
        for (const Port& port : ports(outputs_, splice.child, splice.output_type)) {
            SplicePort& output = splice.outputs.emplace_back(SplicePort{is_simple_ ? "" : port.to, port.from, back});
            output.renames.insert(output.renames.end(), port.renames.begin(), port.renames.end());
        }
        return splice;
    }

    std::unique_ptr<Step> bind(Binding& binding) const override {
        if (binding.run_facts().checking && child_.is_unknown(scope_of(binding).variables())) {
            binding.warn(std::string(unknown_child_warning));
            binding.defer_output();
        }
        return std::make_unique<PassRows>();
    }

private:
    /// With none listed, the child's step of this type is the main path, so that no rows go unread.
    std::vector<Port> ports(const std::vector<Port>& listed, const Transformation& child, std::string_view type) const {
        const auto fits = [&](const Node* step) { return same_name(trimmed(step->text_at("type")), type); };
        const bool needs_one =
            listed.empty() && (is_simple_ || std::ranges::any_of(child.document().find_all("step"), fits));
        return needs_one ? std::vector<Port>(1) : listed;
    }

    bool is_simple_;
    ChildOptions child_{DocumentKind::Transformation};
    std::vector<Port> inputs_;
    std::vector<Port> outputs_;
    NamedValues parameters_;
    bool inherits_ = false;
};

struct InputOptions {
    DeclaredFields fields;
    bool orders_fields = false;

    void describe(Spec& spec) {
        fields.describe(spec, "fields/field", "The fields that the rows must have.");
        spec.flag("fields/select_unspecified", orders_fields,
                  "Puts these fields first, and the others after them by name.");
    }
};

class MappingInput final : public MapStep {
public:
    MappingInput(const InputOptions& options, Binding& binding) {
        if (!binding.has_input()) {
            stand_alone(options, binding);
            return;
        }
        const Schema& input = binding.input();
        std::vector<std::size_t> declared;
        for (const Field& field : options.fields) {
            declared.push_back(input.index_of(field.name));
        }
        order_ = options.orders_fields ? declared : std::vector<std::size_t>();
        const std::size_t first_other = order_.size();
        for (std::size_t index = 0; index < input.size(); ++index) {
            if (!options.orders_fields || std::ranges::count(declared, index) == 0) {
                order_.push_back(index);
            }
        }
        if (options.orders_fields) {
            std::ranges::stable_sort(std::span(order_).subspan(first_other), {},
                                     [&](std::size_t index) { return input[index].name; });
        }
        binding.set_output(input.select(order_));
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override { return batch.select(order_); }

private:
    static void stand_alone(const InputOptions& options, Binding& binding) {
        if (binding.run_facts().spliced) {
            binding.set_output(options.fields.schema(binding.conventions()));
        } else if (binding.run_facts().checking) {
            binding.defer_output(); // a caller may bring more fields than these
        } else {
            throw Error("its rows come from a Mapping step, so this transformation cannot run by itself");
        }
    }

    std::vector<std::size_t> order_;
};

struct InjectorOptions {
    DeclaredFields fields;

    void describe(Spec& spec) { fields.describe(spec, "fields/field", "The layout if no hop leads to it."); }
};

class Injector final : public PassRows {
public:
    Injector(const InjectorOptions& options, Binding& binding) {
        if (!binding.has_input()) {
            options.fields.empty() ? binding.defer_output()
                                   : binding.set_output(options.fields.schema(binding.conventions()));
        }
    }
};

constexpr std::string_view mapping_notes =
    "The child's steps join this run, as STEP.NAME. So they start, fail and commit with the others.";

} // namespace

StepType mapping_type() {
    return {{.id = "Mapping",
             .title = "Mapping (sub-transformation)",
             .summary = "Passes rows through another transformation, by any number of inputs and outputs.",
             .notes = mapping_notes},
            [] { return std::unique_ptr<StepOptions>(new MappingOptions(false)); }};
}

StepType simple_mapping_type() {
    return {{.id = "SimpleMapping",
             .title = "Simple mapping (sub-transformation)",
             .summary = "Passes rows through another transformation, with one input and one output.",
             .notes = mapping_notes},
            [] { return std::unique_ptr<StepOptions>(new MappingOptions(true)); }};
}

StepType mapping_input_type() {
    return step_type<MappingInput, InputOptions>(
        {.id = "MappingInput", .title = "Mapping input specification", .summary = "Where rows enter a mapping."});
}

StepType injector_type() {
    return step_type<Injector, InjectorOptions>(
        {.id = "Injector",
         .title = "Injector",
         .summary = "Where the rows that MetaInject streams enter its template."});
}

StepType mapping_output_type() {
    return step_type<PassRows, NoOptions>(
        {.id = "MappingOutput", .title = "Mapping output specification", .summary = "Where rows leave a mapping."});
}

} // namespace lather
