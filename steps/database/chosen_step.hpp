#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// The type of a step whose options choose among several classes.
template <class Options, std::unique_ptr<Step> (*choose)(const Options&, Binding&)>
StepType chosen_step_type(const StepInfo& info) {
    struct Loaded final : StepOptions {
        Options options;

        void describe(Spec& spec) override { options.describe(spec); }
        std::unique_ptr<Step> bind(Binding& binding) const override { return choose(options, binding); }
    };
    return {info, [] { return std::unique_ptr<StepOptions>(new Loaded()); }};
}

} // namespace lather
