#include "engine/base/text.hpp"
#include "engine/step/condition.hpp"
#include "engine/step/step.hpp"
#include "steps/common/rejects.hpp"
#include "steps/joins/product.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    std::string main;
    ConditionOptions condition;

    void describe(Spec& spec) {
        spec.text("main", main, "The step whose rows stream by and come first. The others' rows are kept.");
        spec.group("compare/condition", condition);
    }
};

class JoinRows final : public Step {
public:
    JoinRows(const Options& options, Binding& binding) {
        for (const Input& input : binding.separate_inputs()) {
            const auto known = source_named(input.step);
            (known != sources_.end() ? *known : sources_.emplace_back()).push_back(input);
        }
        if (sources_.empty()) {
            throw Error("no hop leads to it");
        }
        if (const auto main = source_named(options.main); main != sources_.end()) {
            std::iter_swap(sources_.begin(), main);
        }
        Schema output;
        for (const Source& source : sources_) {
            output.add(source.front().schema);
        }
        if (!options.condition.empty()) {
            condition_.emplace(options.condition, output, binding);
        }
        binding.set_rejected(output);
        binding.set_output(std::move(output));
    }

    void run(Context& context) override {
        Product product((Workspace(context)));
        for (const Source& source : std::span(sources_).subspan(1)) {
            product.add_pile();
            read(source, context, [&](const Batch& rows) { product.add(rows); });
        }
        read(sources_.front(), context, [&](const Batch& rows) {
            product.multiply(rows, [&](const Batch& joined) { emit_matching(joined, context); });
        });
    }

private:
    /// The copies of one step.
    using Source = std::vector<Input>;

    std::vector<Source>::iterator source_named(std::string_view step) {
        return std::find_if(sources_.begin(), sources_.end(),
                            [&](const Source& source) { return same_name(source.front().step, step); });
    }

    static void read(const Source& source, Context& context, const Product::Receiver& receive) {
        for (const Input& input : source) {
            while (const std::optional<Batch> batch = context.read(input)) {
                receive(*batch);
            }
        }
    }

    void emit_matching(const Batch& joined, Context& context) const {
        if (!condition_) {
            return context.emit(joined);
        }
        Faults faults;
        Route kept{.rows = rows_where((*condition_)(joined, faults))};
        reject_from_routes(joined, std::move(faults), {&kept, 1}, context);
        context.emit(joined.take(kept.rows));
    }

    std::vector<Source> sources_;
    std::optional<Condition> condition_;
};

} // namespace

StepType join_rows_type() {
    return step_type<JoinRows, Options>({
        .id = "JoinRows",
        .title = "Join rows (cartesian product)",
        .summary = "Gives every combination of one row from each incoming stream, or those that meet a condition.",
        .notes = R"(The time grows with the product of the streams' sizes. To join on equal keys, Merge join and Stream
lookup are much faster. Rows that do not fit in `--memory` go to disk; `cache_size` and `directory` have no effect.)",
    });
}

} // namespace lather
