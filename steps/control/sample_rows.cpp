#include "engine/base/text.hpp"
#include "engine/step/step.hpp"
#include "steps/common/counter_field.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    std::string ranges;
    std::string number_field;

    void describe(Spec& spec) {
        spec.expanded("linesrange", ranges, "Row numbers and ranges, counted from 1: 1,4..6.");
        spec.expanded("linenumfield", number_field, "If named, a field to add with the row's number.");
    }
};

/// The first and last row, both included.
using Range = std::pair<std::int64_t, std::int64_t>;

std::vector<Range> parse_ranges(std::string_view list) {
    std::vector<Range> ranges;
    for (const std::string_view part : split(list, ',')) {
        const std::size_t dots = part.find("..");
        const auto first = parse_whole_number(part.substr(0, dots));
        const auto last = dots == std::string_view::npos ? first : parse_whole_number(part.substr(dots + 2));
        if (first && last && *first >= 0 && *first <= *last) {
            ranges.emplace_back(*first, *last);
        } else if (!trimmed(part).empty()) {
            throw Error(in_quotes(part) + " is neither a row number nor a range such as 4..6");
        }
    }
    std::sort(ranges.begin(), ranges.end());
    return ranges;
}

class SampleRows final : public Step {
public:
    SampleRows(const Options& options, Binding& binding)
        : ranges_(parse_ranges(options.ranges)), adds_number_(!options.number_field.empty()) {
        if (adds_number_) {
            Schema output = binding.input();
            output.add(counter_field(options.number_field, binding.conventions()));
            binding.set_output(std::move(output));
        }
    }

    void run(Context& context) override {
        std::int64_t number = 0;
        for (auto range = ranges_.begin(); const auto batch = context.read();) {
            RowList rows;
            std::vector<std::int64_t> numbers;
            for (RowIndex row = 0; row < batch->rows() && range != ranges_.end(); ++row) {
                ++number;
                range = std::find_if(range, ranges_.end(), [&](const Range& each) { return number <= each.second; });
                if (range != ranges_.end() && number >= range->first) {
                    rows.push_back(row);
                    numbers.push_back(number);
                }
            }
            Batch sample = batch->take(rows);
            if (adds_number_) {
                sample.add({Type::Integer, std::move(numbers)});
            }
            context.emit(sample);
        }
    }

private:
    std::vector<Range> ranges_;
    bool adds_number_;
};

} // namespace

StepType sample_rows_type() {
    return step_type<SampleRows, Options>({
        .id = "SampleRows",
        .title = "Sample rows",
        .summary = "Keeps the rows with the given numbers.",
    });
}

} // namespace lather
