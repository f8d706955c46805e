#include "engine/base/cancellation.hpp"
#include "engine/step/step.hpp"

namespace lather {
namespace {

struct Options {
    int timeout = 0;
    int unit_milliseconds = 1000;

    void describe(Spec& spec) {
        spec.integer("timeout", timeout, "How long to wait before each row.");
        spec.choice("scaletime", unit_milliseconds,
                    {{"milliseconds", 1}, {"seconds", 1000}, {"minutes", 60'000}, {"hours", 3'600'000}},
                    "The unit of that.");
    }
};

class Delay final : public BatchStep {
public:
    Delay(const Options& options, Binding& /*binding*/)
        : milliseconds_(std::int64_t{options.timeout} * options.unit_milliseconds) {}

    void process(const Batch& batch, Context& context) override {
        if (milliseconds_ <= 0) {
            context.emit(batch);
            return;
        }
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            context.cancellation().sleep(milliseconds_);
            context.emit(batch.slice(row, 1));
        }
    }

private:
    std::int64_t milliseconds_;
};

} // namespace

StepType delay_type() {
    return step_type<Delay, Options>({
        .id = "Delay",
        .title = "Delay row",
        .summary = "Waits before passing on each row.",
    });
}

} // namespace lather
