#include "engine/base/text.hpp"
#include "engine/step/layouts.hpp"
#include "engine/step/step.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

struct AppendOptions {
    std::string head;
    std::string tail;

    void describe(Spec& spec) {
        spec.source_step("head_name", head, "The step whose rows come first.");
        spec.source_step("tail_name", tail, "The step whose rows follow.");
    }
    std::vector<std::string> in_order() const { return {head, tail}; }
};

struct PrioritizeOptions {
    std::vector<std::string> steps;

    void describe(Spec& spec) {
        spec.texts("steps/step", "name", steps, "The steps to read, in order.", Spec::Kind::SourceStep);
    }
    std::vector<std::string> in_order() const { return steps; }
};

class StreamsInOrder final : public Step {
public:
    template <class Options> StreamsInOrder(const Options& options, Binding& binding) {
        for (const std::string& step : options.in_order()) {
            const Input& added = inputs_.emplace_back(binding.input_from(step));
            require_same_layout(inputs_.front(), added);
        }
        if (binding.has_input()) {
            throw Error(fmt::format("a hop comes from {}, which it does not name, so those rows would be lost",
                                    in_quotes(binding.separate_inputs().front().step)));
        }
        if (inputs_.empty()) {
            throw Error("it names no step to read");
        }
        binding.set_output(inputs_.front().schema);
    }

    void run(Context& context) override {
        for (const Input& input : inputs_) {
            while (const auto batch = context.read(input)) {
                context.emit(*batch);
            }
        }
    }

private:
    std::vector<Input> inputs_;
};

} // namespace

StepType append_type() {
    return step_type<StreamsInOrder, AppendOptions>({
        .id = "Append",
        .title = "Append streams",
        .summary = "Passes on all rows of one step, and then all rows of another.",
    });
}

StepType prioritize_streams_type() {
    return step_type<StreamsInOrder, PrioritizeOptions>({
        .id = "PrioritizeStreams",
        .title = "Prioritize streams",
        .summary = "Passes on the rows of several steps, one step after another.",
    });
}

} // namespace lather
