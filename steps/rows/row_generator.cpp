#include "engine/base/cancellation.hpp"
#include "engine/base/text.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/value/calendar.hpp"
#include "steps/rows/declared_field.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    std::vector<ConstantField> fields;
    std::string limit;
    bool never_ending = false;
    std::string interval;
    std::string time_field;
    std::string last_time_field;

    void describe(Spec& spec) {
        spec.list("fields/field", fields, "The fields of each row.");
        spec.expanded("limit", limit, "How many rows each copy gives.");
        spec.flag("never_ending", never_ending, "Whether to go on until the run is stopped.");
        spec.expanded("interval_in_ms", interval, "When never ending, the pause between rows.");
        spec.text("row_time_field", time_field, "When never ending, a field for the time of the row.");
        spec.text("last_time_field", last_time_field, "When never ending, a field for the time of the row before.");
    }
};

std::int64_t parse_count(std::string_view option, const std::string& text, const Binding& binding) {
    const auto count = parse_whole_number(text);
    const bool unset_variable = text.find("${") != std::string::npos || text.find("%%") != std::string::npos;
    if ((!count || *count < 0) && !(unset_variable && binding.run_facts().checking)) {
        throw Error(std::string(option) + " is " + in_quotes(text) + ", which is not a whole number from 0 up");
    }
    return count.value_or(0);
}

class RowGenerator final : public Step {
public:
    RowGenerator(const Options& options, Binding& binding) : options_(options) {
        Schema schema;
        if (options.never_ending) {
            interval_ = options.interval.empty() ? 0 : parse_count("interval_in_ms", options.interval, binding);
            for (const std::string& name : {options.time_field, options.last_time_field}) {
                if (!name.empty()) {
                    schema.add(Field{name, Type::Date});
                }
            }
        } else {
            limit_ = parse_count("limit", options.limit, binding);
        }
        const std::size_t rows = std::clamp<std::size_t>(limit_, 1, binding.batch_rows());
        for (const ConstantField& constant : options.fields) {
            if (!constant.field.name.empty()) {
                schema.add(constant.field);
                constants_.add(constant.field.type, constant.value(constant.field.format, binding.conventions()), rows);
            }
        }
        binding.set_output(std::move(schema));
    }

    void run(Context& context) override {
        // As in Kettle, a hop into this step makes it wait for that stream's first row or its end.
        context.read();
        if (options_.never_ending) {
            run_for_ever(context);
        }
        context.expect_rows(limit_);
        for (std::int64_t left = limit_; left > 0;) {
            Batch batch(std::min<std::size_t>(left, context.batch_rows()));
            constants_.append_to(batch);
            context.emit(batch);
            left -= static_cast<std::int64_t>(batch.rows());
        }
    }

private:
    [[noreturn]] void run_for_ever(Context& context) const {
        for (Value last_time;; context.cancellation().sleep(interval_)) {
            const Value time = current_instant();
            Batch batch(1);
            if (!options_.time_field.empty()) {
                batch.add(Column::repeated(Type::Date, time, 1));
            }
            if (!options_.last_time_field.empty()) {
                batch.add(Column::repeated(Type::Date, last_time, 1));
            }
            constants_.append_to(batch);
            context.emit(batch);
            last_time = time;
        }
    }

    const Options& options_;
    std::int64_t limit_ = 0;
    std::int64_t interval_ = 0;
    RepeatedColumns constants_;
};

} // namespace

StepType row_generator_type() {
    return step_type<RowGenerator, Options>({
        .id = "RowGenerator",
        .title = "Generate rows",
        .summary = "Gives the same row a number of times, or at intervals without end.",
        .notes = "Variables are not replaced in the values.",
    });
}

} // namespace lather
