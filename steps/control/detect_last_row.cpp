#include "engine/step/step.hpp"
#include "steps/common/required.hpp"

namespace lather {
namespace {

struct Options {
    std::string result_field;

    void describe(Spec& spec) { spec.expanded("resultfieldname", result_field, "The Boolean to add."); }
};

class DetectLastRow final : public BatchStep {
public:
    DetectLastRow(const Options& options, Binding& binding) {
        Schema output = binding.input();
        output.add({required(options.result_field, "the result field"), Type::Boolean});
        binding.set_output(std::move(output));
    }

    void process(const Batch& batch, Context& context) override {
        emit(held_, false, context);
        emit(batch.slice(0, batch.rows() - 1), false, context);
        held_ = batch.slice(batch.rows() - 1, 1);
    }

    void finish(Context& context) override { emit(held_, true, context); }

private:
    static void emit(Batch rows, bool last, Context& context) {
        rows.add(Column::repeated(Type::Boolean, last, rows.rows()));
        context.emit(rows);
    }

    Batch held_; ///< the latest row, which may be the last
};

} // namespace

StepType detect_last_row_type() {
    return step_type<DetectLastRow, Options>({
        .id = "DetectLastRow",
        .title = "Identify last row in a stream",
        .summary = "Adds a Boolean that is true in the last row only.",
    });
}

} // namespace lather
