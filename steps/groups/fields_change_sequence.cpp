#include "engine/data/neighbours.hpp"
#include "steps/common/counter_field.hpp"
#include "steps/common/required.hpp"
#include "steps/groups/duplicates.hpp"

namespace lather {
namespace {

struct Options {
    std::string name;
    std::int64_t start = 1;
    std::int64_t increment = 1;
    std::vector<std::string> fields;

    void describe(Spec& spec) {
        spec.text("resultfieldName", name, "The new Integer field.");
        spec.integer("start", start, "The first row's number, and that of each row that differs from the one before.");
        spec.integer("increment", increment, "What is added for each further row.");
        spec.texts("fields/field", "name", fields, "The fields to watch. With none, all are watched.",
                   Spec::Kind::Field);
    }
};

class FieldsChangeSequence final : public BatchStep {
public:
    FieldsChangeSequence(const Options& options, Binding& binding)
        : neighbours_({binding.input(), compared_fields(binding.input(), options.fields), binding.conventions()}),
          sequence_(options.start, options.increment) {
        Schema output = binding.input();
        output.add(counter_field(required(options.name, "the result field"), binding.conventions()));
        binding.set_output(std::move(output));
    }

    void process(const Batch& batch, Context& context) override {
        Batch numbered = batch;
        numbered.add(sequence_.next(neighbours_.starts(batch), batch.rows()));
        context.emit(numbered);
    }

private:
    Neighbours neighbours_;
    GroupSequence sequence_;
};

} // namespace

StepType fields_change_sequence_type() {
    return step_type<FieldsChangeSequence, Options>({
        .id = "FieldsChangeSequence",
        .title = "Add value fields changing sequence",
        .summary = "Numbers the rows, and starts again whenever one of some fields changes.",
    });
}

} // namespace lather
