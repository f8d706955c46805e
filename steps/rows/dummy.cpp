#include "engine/step/step.hpp"

namespace lather {
namespace {

class Dummy final : public MapStep {
public:
    Dummy(const NoOptions& /*options*/, Binding& /*binding*/) {}

    Batch map(const Batch& batch, Faults& /*faults*/) const override { return batch; }
};

} // namespace

StepType dummy_type() {
    return step_type<Dummy, NoOptions>({
        .id = "Dummy",
        .title = "Dummy (do nothing)",
        .summary = "Passes rows on unchanged, to join streams or to end one.",
    });
}

} // namespace lather
