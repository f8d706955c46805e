#include "engine/data/converter.hpp"
#include "engine/value/strings.hpp"
#include "steps/rows/adding_step.hpp"
#include "steps/rows/declared_field.hpp"

namespace lather {
namespace {

struct VariableField {
    Field field;
    std::string text;

    void describe(Spec& spec) {
        describe_field(spec, field);
        spec.expanded("variable", text, "The value, as a text with variables such as ${NAME}.");
    }
};

struct Options {
    std::vector<VariableField> fields;

    void describe(Spec& spec) { spec.list("fields/field", fields, "The fields to add. One with no type is a String."); }
};

class GetVariable final : public AddingStep {
public:
    GetVariable(const Options& options, Binding& binding) : AddingStep(binding), fields_(options.fields) {
        int longest = -1;
        for (const auto& [field, text] : fields_) {
            longest = text.empty() ? longest : std::max(longest, static_cast<int>(utf16_length(text)));
        }
        Schema schema = binding.input();
        for (auto& [field, text] : fields_) {
            field.type = field.type == Type::None ? Type::String : field.type;
            field.length = field.length < 0 ? longest : field.length;
            schema.add(field);
        }
        binding.set_output(std::move(schema));
    }

private:
    void add_columns(Batch& batch, Context& context) override {
        // Not at binding, where a variable may well be unset.
        if (!values_) {
            values_.emplace();
            for (const auto& [field, text] : fields_) {
                values_->add(field.type, parse_constant(text, field, context.conventions()), batch.rows());
            }
        }
        values_->append_to(batch);
    }

    std::vector<VariableField> fields_;
    std::optional<RepeatedColumns> values_;
};

} // namespace

StepType get_variable_type() {
    return step_type<GetVariable, Options>({
        .id = "GetVariable",
        .title = "Get variables",
        .summary = "Adds the values of variables to each row, or gives one row of them if no hop leads in.",
        .notes = "A variable that is not set stays as it is written. A field with no length gets that of the step's "
                 "longest value.",
    });
}

} // namespace lather
