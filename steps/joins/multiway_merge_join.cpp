#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/step/run_facts.hpp"
#include "steps/joins/merge_joiner.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

constexpr int most_inputs = 1000;

struct Options {
    bool inner = true;
    int count = 2;
    std::vector<std::string> steps;
    std::vector<std::string> keys;

    void describe(Spec& spec) {
        spec.choice("join_type", inner, {{"INNER", true}, {"FULL OUTER", false}},
                    "Whether a key must be in every stream.");
        spec.integer("number_input", count, "How many streams there are, up to 1,000.");
        steps.resize(std::clamp(count, 0, most_inputs));
        for (std::size_t index = 0; index < steps.size(); ++index) {
            spec.source_step(fmt::format("step{}", index), steps[index], "A stream. They are numbered from 0.");
        }
        spec.texts("keys/key", ".", keys, "For each stream, its key fields with commas between.");
    }
};

bool is_switched_off(const std::string& source, const Binding& binding) {
    const std::string own_name = binding.variables().find("Internal.Step.Name").value_or("");
    bool off = false;
    for (const Node* const hop : binding.run_facts().document->find_all("order/hop")) {
        if (same_name(hop->text_at("from"), source) && same_name(hop->text_at("to"), own_name)) {
            if (!same_name(hop->text_at("enabled"), "N")) {
                return false;
            }
            off = true;
        }
    }
    return off;
}

std::vector<KeyedInput> keyed_inputs(const Options& options, Binding& binding) {
    if (options.count > most_inputs || options.keys.size() < options.steps.size()) {
        throw Error(fmt::format("there are {} streams, but keys for {}; at most {} streams can be joined",
                                options.count, options.keys.size(), most_inputs));
    }
    std::vector<KeyedInput> inputs;
    for (std::size_t index = 0; index < options.steps.size(); ++index) {
        if (!is_switched_off(options.steps[index], binding)) {
            KeyedInput& input = inputs.emplace_back(KeyedInput{binding.input_from(options.steps[index])});
            for (const std::string_view name : split(options.keys[index], ',')) {
                input.keys.emplace_back(input.input.schema.find(name) ? name : trimmed(name));
            }
        }
    }
    if (inputs.empty()) {
        throw Error("there is no stream to join");
    }
    return inputs;
}

class MultiwayMergeJoin final : public MergeJoiner {
public:
    MultiwayMergeJoin(const Options& options, Binding& binding)
        : MergeJoiner(keyed_inputs(options, binding), std::vector<bool>(options.steps.size(), options.inner),
                      Fastest::First, binding) {}
};

} // namespace

StepType multiway_merge_join_type() {
    return step_type<MultiwayMergeJoin, Options>({
        .id = "MultiwayMergeJoin",
        .title = "Multiway merge join",
        .summary = "Joins any number of sorted streams on their keys.",
        .notes = "The rules are those of Merge join. A stream whose hop is disabled is left out.",
    });
}

} // namespace lather
