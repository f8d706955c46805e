#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "steps/rows/substitute.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Assignment : SubstituteOptions {
    std::string name;

    void describe(Spec& spec) {
        spec.field("name", name, "The field.");
        spec.text("value", text, "Its new value. Empty for null.");
        spec.text("mask", mask, "The mask of the value; the field's own if empty.");
        spec.flag("set_empty_string", empty_string, "Whether it becomes the empty text instead.");
    }
};

struct Options {
    bool use_variables = false;
    std::vector<Assignment> fields;

    void describe(Spec& spec) {
        spec.flag("usevar", use_variables, "Whether variables are replaced in the values.");
        spec.list("fields/field", fields, "The fields to set.");
    }
};

class SetValueConstant final : public MapStep {
public:
    SetValueConstant(const Options& options, Binding& binding) {
        if (options.fields.empty()) {
            throw Error("no field is chosen");
        }
        for (Assignment field : options.fields) {
            const std::size_t index = binding.input().index_of(field.name);
            if (std::ranges::count(substitutes_, index, &Substitute::index) > 0) {
                throw Error("field " + in_quotes(field.name) + " is set twice");
            }
            field.text = options.use_variables ? binding.variables().expand(field.text) : field.text;
            substitutes_.emplace_back(field, binding.input(), index, binding.conventions());
        }
    }

    Batch map(const Batch& batch, Faults& faults) const override {
        Batch output = batch;
        const RowList first_row(batch.rows(), 0);
        for (const Substitute& substitute : substitutes_) {
            output.set(substitute.index(), substitute.value().take(first_row));
            for (std::size_t row = 0; substitute.is_bad() && row < batch.rows(); ++row) {
                faults.push_back(substitute.fault_at(row));
            }
        }
        return output;
    }

private:
    std::vector<Substitute> substitutes_;
};

} // namespace

StepType set_value_constant_type() {
    return step_type<SetValueConstant, Options>({
        .id = "SetValueConstant",
        .title = "Set field value to a constant",
        .summary = "Replaces the values of fields by constants.",
        .error_code = "SVC001",
    });
}

} // namespace lather
