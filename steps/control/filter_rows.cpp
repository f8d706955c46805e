#include "engine/base/text.hpp"
#include "engine/step/condition.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/step/step.hpp"
#include "steps/common/rejects.hpp"

namespace lather {
namespace {

struct Options {
    std::string true_step;
    std::string false_step;
    ConditionOptions condition;

    void describe(Spec& spec) {
        spec.target_step("send_true_to", true_step, "The step that gets the rows for which the condition holds.");
        spec.target_step("send_false_to", false_step, "The step that gets the other rows.");
        spec.group("compare/condition", condition);
        spec.unsupported("compare/key/name", "a filter in the layout of Kettle 2");
    }
};

bool is_in_file(std::string_view step, const Binding& binding) {
    return std::ranges::any_of(binding.run_facts().document->find_all("step"), [&](const Node* each) {
        return same_name(trimmed(each->text_at("name")), trimmed(step));
    });
}

class FilterRows final : public BatchStep {
public:
    FilterRows(const Options& options, Binding& binding) : condition_(options.condition, binding.input(), binding) {
        add_target(options.true_step, true, binding);
        add_target(options.false_step, false, binding);
        if (options.condition.empty()) {
            binding.warn("the condition is empty, so it holds for no row");
        }
    }

    void process(const Batch& batch, Context& context) override {
        Faults faults;
        const std::vector<Flag> holds = condition_(batch, faults);
        if (targets_.empty()) {
            Route kept{.rows = rows_where(holds)};
            reject_from_routes(batch, std::move(faults), {&kept, 1}, context);
            context.emit(kept.rows.size() == batch.rows() ? batch : batch.take(kept.rows));
            return;
        }
        std::vector<Route> routes;
        routes.reserve(targets_.size());
        for (const auto& [target, outcome] : targets_) {
            routes.push_back({target, rows_where(holds, outcome)});
        }
        reject_from_routes(batch, std::move(faults), routes, context);
        context.route(batch, routes);
    }

private:
    void add_target(const std::string& step, bool outcome, Binding& binding) {
        if (step.empty()) {
            return;
        }
        if (is_in_file(step, binding)) {
            targets_.emplace_back(binding.target(step), outcome);
        } else {
            binding.warn("the file has no step " + in_quotes(step) +
                         ", so as in Kettle that target counts as not named");
        }
    }

    Condition condition_;
    std::vector<std::pair<Target, bool>> targets_;
};

} // namespace

StepType filter_rows_type() {
    return step_type<FilterRows, Options>({
        .id = "FilterRows",
        .title = "Filter rows",
        .summary = "Keeps the rows for which a condition holds, or sends them one way and the rest another.",
        .notes = "With no target named, the rows that pass go to every hop as usual and the rest are dropped.\n\n"
                 "The right side is converted to the type of the left. Null equals null, every value is greater than "
                 "null, and null is less than nothing. The tests on text fail on null, heed letter case, and ignore "
                 "the masks of Integers, Numbers and Dates. REGEXP and LIKE must match the whole value, and in LIKE "
                 "the rest of a regular expression's syntax applies too. Constants take no variables.",
    });
}

} // namespace lather
