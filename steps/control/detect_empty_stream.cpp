#include "engine/step/step.hpp"

namespace lather {
namespace {

class DetectEmptyStream final : public Step {
public:
    DetectEmptyStream(const NoOptions& /*options*/, Binding& binding) {
        for (const Field& field : binding.input()) {
            nulls_.add(Column::nulls(field.type, 1));
        }
    }

    void run(Context& context) override {
        bool empty = true;
        while (context.read()) {
            empty = false;
        }
        if (empty) {
            context.emit(nulls_);
        }
    }

private:
    Batch nulls_{1};
};

} // namespace

StepType detect_empty_stream_type() {
    return step_type<DetectEmptyStream, NoOptions>({
        .id = "DetectEmptyStream",
        .title = "Detect empty stream",
        .summary = "Gives one row of nulls if no rows come in, and otherwise none.",
    });
}

} // namespace lather
