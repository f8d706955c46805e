#include "steps/joins/merge_joiner.hpp"

namespace lather {
namespace {

enum class Join { Inner, Left, Right, Full };

struct Options {
    Join join = Join::Inner;
    std::string left;
    std::string right;
    std::vector<std::string> left_keys;
    std::vector<std::string> right_keys;

    void describe(Spec& spec) {
        spec.choice("join_type", join,
                    {{"INNER", Join::Inner},
                     {"LEFT OUTER", Join::Left},
                     {"RIGHT OUTER", Join::Right},
                     {"FULL OUTER", Join::Full}},
                    "Whose rows are kept when they have no match.");
        spec.source_step("step1", left, "The left stream.");
        spec.source_step("step2", right, "The right stream.");
        spec.texts("keys_1/key", ".", left_keys, "The left stream's key fields.");
        spec.texts("keys_2/key", ".", right_keys, "The right stream's key fields.");
    }
};

class MergeJoin final : public MergeJoiner {
public:
    MergeJoin(const Options& options, Binding& binding)
        : MergeJoiner({{binding.input_from(options.left), options.left_keys},
                       {binding.input_from(options.right), options.right_keys}},
                      {options.join == Join::Inner || options.join == Join::Left,
                       options.join == Join::Inner || options.join == Join::Right},
                      Fastest::Last, binding) {}
};

} // namespace

StepType merge_join_type() {
    return step_type<MergeJoin, Options>({
        .id = "MergeJoin",
        .title = "Merge join",
        .summary = "Joins two sorted streams on their keys.",
        .notes =
            R"(Both streams must be sorted on their keys in the same way; the run stops at the first key out of order.
Keys compare as the left stream's sort left them, and in its types, except that an Integer meets a Number as a Number.
Null matches null. A right field whose name is taken gets `_1`.)",
    });
}

} // namespace lather
