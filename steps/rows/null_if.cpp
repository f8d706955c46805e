#include "engine/data/compare.hpp"
#include "engine/function/nulls.hpp"
#include "engine/step/step.hpp"

namespace lather {
namespace {

struct Marker {
    std::string name;
    std::string text;

    void describe(Spec& spec) {
        spec.field("name", name, "The field.");
        spec.text("value", text, "The value that becomes null, spelled as the field's mask says.");
    }
};

struct Options {
    std::vector<Marker> fields;

    void describe(Spec& spec) {
        spec.list("fields/field", fields, "The values. A field may be listed more than once.");
    }
};

class NullIf final : public MapStep {
public:
    NullIf(const Options& options, Binding& binding) {
        for (const Marker& marker : options.fields) {
            const std::size_t index = binding.input().index_of(marker.name);
            const Field& field = binding.input()[index];
            const Field spelling{.name = field.name, .type = field.type, .format = {.mask = field.format.mask}};
            const Comparison equal(field, Relation::Equal, field, binding.conventions());
            tests_.push_back(
                {index, equal, equal.constant(parse_constant(marker.text, spelling, binding.conventions()))});
        }
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override {
        Batch output = batch;
        for (const auto& [index, equal, value] : tests_) {
            output.set(index, nulled_where(output[index], equal.against(output[index], value)));
        }
        return output;
    }

private:
    struct Test {
        std::size_t index;
        Comparison equal;
        Column value;
    };

    std::vector<Test> tests_;
};

} // namespace

StepType null_if_type() {
    return step_type<NullIf, Options>({
        .id = "NullIf",
        .title = "Null if",
        .summary = "Turns chosen values of fields into null.",
        .notes = "The value has a point for decimals, whatever the field's own symbol is. Variables are not replaced.",
    });
}

} // namespace lather
