#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/step/step.hpp"

#include <fmt/core.h>

#include <numeric>

namespace lather {
namespace {

struct Assignment {
    std::string target;
    std::string source;

    void describe(Spec& spec) {
        spec.field("name", target, "The field to set.");
        spec.field("replaceby", source, "The field to take the value from, of the same type.");
    }
};

struct Options {
    std::vector<Assignment> fields;

    void describe(Spec& spec) { spec.list("fields/field", fields, "The assignments, made in this order."); }
};

class SetValueField final : public MapStep {
public:
    SetValueField(const Options& options, Binding& binding) : sources_(binding.input().size()) {
        const Schema& input = binding.input();
        std::iota(sources_.begin(), sources_.end(), 0);
        std::vector<Flag> assigned(input.size());
        for (const Assignment& assignment : options.fields) {
            const std::size_t target = input.index_of(binding.variables().expand(assignment.target));
            const std::size_t source = input.index_of(binding.variables().expand(assignment.source));
            if (std::exchange(assigned[target], 1) != 0) {
                throw Error("field " + in_quotes(input[target].name) + " is set twice");
            }
            if (input[target].type != input[source].type) {
                throw Error(fmt::format("field {} is {}, so it cannot take the value of {}, which is {}",
                                        in_quotes(input[target].name), type_name(input[target].type),
                                        in_quotes(input[source].name), type_name(input[source].type)));
            }
            sources_[target] = sources_[source];
        }
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override { return batch.select(sources_); }

private:
    std::vector<std::size_t> sources_;
};

} // namespace

StepType set_value_field_type() {
    return step_type<SetValueField, Options>({
        .id = "SetValueField",
        .title = "Set field value",
        .summary = "Replaces the values of fields by those of other fields.",
        .notes = "A later assignment sees what an earlier one set. The names take variables.",
    });
}

} // namespace lather
