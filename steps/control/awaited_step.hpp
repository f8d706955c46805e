#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// One copy of another step, whose end a step waits for.
struct AwaitedStep {
    std::string name;
    int copy = 0;

    void describe(Spec& spec) {
        spec.text("name", name, "The step's name.");
        spec.integer("CopyNr", copy, "Which of its copies.");
    }
};

} // namespace lather
