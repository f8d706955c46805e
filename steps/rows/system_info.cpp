#include "engine/value/default_masks.hpp"
#include "steps/rows/adding_step.hpp"
#include "steps/rows/numbered_choices.hpp"
#include "steps/rows/system_facts.hpp"

namespace lather {
namespace {

struct FactField {
    std::string name;
    int fact = 0;

    void describe(Spec& spec) {
        static const std::vector<Spec::Choice<int>> choices = choices_of(system_facts());
        spec.text("name", name, "The field's name.");
        spec.choice("type", fact, std::span(choices), "What it holds.");
    }
};

struct Options {
    std::vector<FactField> fields;

    void describe(Spec& spec) { spec.list("fields/field", fields, "The fields to add."); }
};

class SystemInfo final : public AddingStep {
public:
    SystemInfo(const Options& options, Binding& binding) : AddingStep(binding) {
        Schema schema = binding.input();
        for (const FactField& field : options.fields) {
            const SystemFact& fact = system_facts()[field.fact];
            const bool integer = fact.type == Type::Integer;
            schema.add(made_field(field.name, fact.type, binding.conventions(), integer ? 10 : -1, integer ? 0 : -1));
            values_.emplace_back(&fact, std::nullopt);
        }
        binding.set_output(std::move(schema));
    }

private:
    void add_columns(Batch& batch, Context& context) override {
        for (auto& [fact, value] : values_) {
            if (!value || fact->varies) {
                value = fact->value(context);
            }
            batch.add(Column::repeated(fact->type, *value, batch.rows()));
        }
    }

    std::vector<std::pair<const SystemFact*, std::optional<Value>>> values_;
};

} // namespace

StepType system_info_type() {
    return step_type<SystemInfo, Options>({
        .id = "SystemInfo",
        .title = "Get system info",
        .summary = "Adds dates, arguments and facts of the run and the machine to each row, or gives one row of them "
                   "if no hop leads in.",
        .notes = "A period ends with its last millisecond, in the run's time zone. Weeks start on Sunday, and an "
                 "\"open end\" is that of Friday. Rows that arrive together get the same variable system date.\n\n"
                 "The `jvm` values describe Lather's own process. The facts of a job and of its previous result are "
                 "those of a transformation that runs by itself: null, 0 or false. `kettle build date` is null.",
    });
}

} // namespace lather
