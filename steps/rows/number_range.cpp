#include "engine/data/converter.hpp"
#include "engine/step/step.hpp"

#include <limits>

namespace lather {
namespace {

struct Range {
    double lower = -std::numeric_limits<double>::max();
    double upper = std::numeric_limits<double>::max();
    std::string label;

    void describe(Spec& spec) {
        spec.number("lower_bound", lower, "The least value in the range.");
        spec.number("upper_bound", upper, "The least value above it.");
        spec.text("value", label, "Its label.");
    }
};

struct Options {
    std::string input;
    std::string output;
    std::string fallback;
    std::vector<Range> ranges;

    void describe(Spec& spec) {
        spec.field("inputField", input, "The field with the number.");
        spec.text("outputField", output, "The field to add.");
        spec.text("fallBackValue", fallback, "The label of null, and of a number in no range.");
        spec.list("rules/rule", ranges, "The ranges.");
    }
};

class NumberRange final : public MapStep {
public:
    NumberRange(const Options& options, Binding& binding)
        : options_(options), index_(binding.input().index_of(options.input)),
          to_number_(binding.input()[index_], Type::Number, binding.conventions()) {
        Schema schema = binding.input();
        schema.add(Field{options.output, Type::String, 255});
        binding.set_output(std::move(schema));
    }

    Batch map(const Batch& batch, Faults& faults) const override {
        const Column numbers = to_number_(batch[index_], faults);
        const std::span<const double> values = numbers.values<double>();
        ColumnBuilder builder(Type::String, batch.rows());
        std::string labels;
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            labels.clear();
            for (const Range& range : options_.ranges) {
                if (values[row] >= range.lower && values[row] < range.upper && !range.label.empty() &&
                    !numbers.is_null(row)) {
                    labels += labels.empty() ? "" : ",";
                    labels += range.label;
                }
            }
            if (labels.empty() && options_.fallback.empty()) {
                builder.append_null();
            } else {
                builder.append(labels.empty() ? options_.fallback : labels);
            }
        }
        Batch output = batch;
        output.add(builder.finish());
        return output;
    }

private:
    const Options& options_;
    std::size_t index_;
    Converter to_number_;
};

} // namespace

StepType number_range_type() {
    return step_type<NumberRange, Options>({
        .id = "NumberRange",
        .title = "Number range",
        .summary = "Adds the label of the range that a number lies in.",
        .notes = "A number in several ranges gets all their labels, with commas between.",
        .error_code = "NumberRange001",
    });
}

} // namespace lather
