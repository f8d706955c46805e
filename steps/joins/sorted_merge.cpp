#include "engine/step/layouts.hpp"
#include "steps/joins/merge_input.hpp"

#include <algorithm>

namespace lather {
namespace {

struct SortField {
    std::string name;
    bool ascending = true;

    void describe(Spec& spec) {
        spec.field("name", name, "The field.");
        spec.flag("ascending", ascending, "Whether the streams have small values first.");
    }
};

struct Options {
    std::vector<SortField> fields;

    void describe(Spec& spec) { spec.list("fields/field", fields, "The key on which every stream is sorted."); }
};

class SortedMerge final : public Step {
public:
    SortedMerge(const Options& options, Binding& binding) {
        std::vector<KeyedInput> inputs;
        for (Input& input : binding.separate_inputs()) {
            inputs.push_back({std::move(input)});
            const Input& first = inputs.front().input;
            Input& latest = inputs.back().input;
            require_same_layout(first, latest);
            for (const SortField& field : options.fields) {
                const std::size_t index = first.schema.index_of(field.name);
                latest.schema[index].ordering.descending = !field.ascending;
                inputs.back().keys.push_back(latest.schema[index].name);
            }
        }
        Schema output = inputs.empty() ? Schema() : inputs.front().input.schema;
        for (const SortField& field : options.fields) {
            output[output.index_of(field.name)].ordering.sorted = true;
        }
        binding.set_output(std::move(output));
        inputs_ = MergeInput::bind(std::move(inputs), binding);
    }

    void run(Context& context) override {
        for (std::size_t input = inputs_.size(); input-- > 0;) {
            inputs_[input].load(context);
            if (!inputs_[input].ended()) {
                queue_.push_back(input);
            }
        }
        std::stable_sort(queue_.begin(), queue_.end(), [&](std::size_t left, std::size_t right) {
            return inputs_[left].key() < inputs_[right].key();
        });
        Interleaver interleaver(inputs_);
        while (!queue_.empty()) {
            MergeInput& input = inputs_[queue_.front()];
            interleaver.add(queue_.front());
            input.move_to(input.row() + 1);
            if (input.needs_batch()) {
                context.emit(interleaver.finish());
                input.load(context);
            }
            if (input.ended()) {
                queue_.erase(queue_.begin());
            } else {
                requeue_first(input.key());
            }
        }
    }

private:
    /// The search stops at the first equal key that it meets, which gives ties the order that they have in Kettle.
    void requeue_first(std::string_view key) {
        std::size_t low = 1;
        for (std::size_t end = queue_.size(); low < end;) {
            const std::size_t middle = (low + end - 1) / 2;
            const int order = inputs_[queue_[middle]].key().compare(key);
            low = order > 0 ? low : middle + int(order < 0);
            end = order < 0 ? end : middle;
        }
        std::rotate(queue_.begin(), queue_.begin() + 1, queue_.begin() + low);
    }

    std::vector<MergeInput> inputs_;
    std::vector<std::size_t> queue_; ///< the inputs that have rows, by their next key
};

} // namespace

StepType sorted_merge_type() {
    return step_type<SortedMerge, Options>({
        .id = "SortedMerge",
        .title = "Sorted merge",
        .summary = "Merges sorted streams, such as those of a sort's copies, into one sorted stream.",
        .notes = "The run stops at the first key out of order.",
    });
}

} // namespace lather
