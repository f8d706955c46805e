#include "engine/step/step.hpp"
#include "steps/control/validation.hpp"

#include <algorithm>
#include <deque>

namespace lather {
namespace {

struct Options {
    bool reports_all = false;
    bool joins_errors = false;
    std::string separator;
    std::vector<ValidationOptions> validations;

    void describe(Spec& spec) {
        spec.flag("validate_all", reports_all, "Reports every rule that a row breaks, not just the first.");
        spec.flag("concat_errors", joins_errors, "Gives one error row for all of a row's errors, not one for each.");
        spec.text("concat_separator", separator, "The text between the joined errors.");
        spec.list("validator_field", validations, "The rules, by field. A rule's error code is in brackets.");
    }
};

class Validator final : public BatchStep {
public:
    Validator(const Options& options, Binding& binding)
        : options_(options), reports_all_(options.reports_all && binding.has_error_hop()) {
        for (const ValidationOptions& validation : options.validations) {
            validations_.emplace_back(validation, binding);
        }
    }

    void run(Context& context) override {
        for (const Validation& reader : validations_) {
            while (const std::optional<Batch> batch = reader.source() ? context.read(*reader.source()) : std::nullopt) {
                for (Validation& validation : validations_) {
                    if (validation.source() && validation.source()->step == reader.source()->step) {
                        validation.allow(*batch);
                    }
                }
            }
        }
        BatchStep::run(context);
    }

    void process(const Batch& batch, Context& context) override {
        Faults faults;
        for (const Validation& validation : validations_) {
            validation.check(batch, faults);
        }
        std::ranges::stable_sort(faults, {}, &Fault::row);
        if (!reports_all_ || options_.joins_errors) {
            context.emit(batch, batch, one_for_each_row(std::move(faults)));
            return;
        }
        std::vector<Flag> valid(batch.rows(), 1);
        for (const Fault& fault : faults) {
            valid[fault.row] = 0;
        }
        context.reject(batch, std::move(faults));
        context.emit(batch.filter(valid));
    }

private:
    Faults one_for_each_row(Faults faults) const {
        Faults joined;
        for (Fault& fault : faults) {
            if (joined.empty() || joined.back().row != fault.row) {
                joined.push_back(std::move(fault));
            } else if (reports_all_) {
                Fault& first = joined.back();
                first.field += options_.separator + fault.field;
                first.message += options_.separator + fault.message;
                first.code += options_.separator + fault.code;
                ++first.count;
            }
        }
        return joined;
    }

    const Options& options_;
    bool reports_all_;
    std::deque<Validation> validations_; ///< which never move, as their rules refer to them
};

} // namespace

StepType validator_type() {
    return step_type<Validator, Options>({
        .id = "Validator",
        .title = "Data validator",
        .summary = "Checks fields against rules, and sends the rows that break one to the error hop.",
        .notes =
            "With no error hop, the first broken rule stops the run. A null is checked only for being null and for "
            "its type. Lengths, starts, ends and patterns apply to the value as its mask spells it. The error "
            "codes are Kettle's; the descriptions are Lather's own.",
    });
}

} // namespace lather
