#include "engine/data/spill.hpp"
#include "engine/step/step.hpp"

namespace lather {
namespace {

struct Options {
    bool pass_all_rows = false;

    void describe(Spec& spec) { spec.flag("pass_all_rows", pass_all_rows, "Passes on every row, not only the last."); }
};

class BlockingStep final : public BatchStep {
public:
    BlockingStep(const Options& options, Binding& binding) : options_(options), held_(binding.memory()) {}

    void process(const Batch& batch, Context& /*context*/) override {
        if (options_.pass_all_rows) {
            held_.push(batch);
        } else {
            last_row_ = batch.slice(batch.rows() - 1, 1);
        }
    }

    void finish(Context& context) override {
        context.emit(last_row_);
        while (!held_.empty()) {
            context.emit(held_.pop());
        }
    }

private:
    const Options& options_;
    BatchStore held_;
    Batch last_row_;
};

} // namespace

StepType blocking_step_type() {
    return step_type<BlockingStep, Options>({
        .id = "BlockingStep",
        .title = "Blocking step",
        .summary = "Holds rows back until its input has ended.",
        .notes = "Rows that do not fit in `--memory` wait in a private temporary file.",
    });
}

} // namespace lather
