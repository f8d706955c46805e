#include "engine/base/text.hpp"
#include "engine/value/decimal.hpp"
#include "steps/rows/declared_field.hpp"

namespace lather {
namespace {

struct Options {
    std::vector<ConstantField> fields;

    void describe(Spec& spec) { spec.list("fields/field", fields, "The fields to add."); }
};

/// This step reads its values by rules of its own. `date_mask` is that of the last Date which had one.
Format reading_format(const ConstantField& constant, std::string& date_mask) {
    Format format = constant.field.format;
    const Type type = constant.field.type;
    format.trim = type == Type::String || type == Type::Binary ? Trim::None : Trim::Both;
    if ((type == Type::Integer && parse_whole_number(constant.text)) ||
        (type == Type::BigNumber && Decimal::parse(constant.text))) {
        return {.mask = constant.text.starts_with('+') && type == Type::Integer ? "+0" : "0", .trim = Trim::Both};
    }
    if (type == Type::Date) {
        date_mask = format.mask.empty() ? date_mask : format.mask;
        format.mask = date_mask.empty() && constant.text.ends_with('M') ? "M/d/yy h:mm a" : date_mask;
    }
    return format;
}

/// Here Kettle takes any hour of the day for "hh", and files rely on that for 00:00:00 and 23:59:59.
Value value_of(const ConstantField& constant, Format format, const Conventions& conventions) {
    try {
        return constant.value(format, conventions);
    } catch (const Error&) {
        const std::size_t hours = format.mask.find("hh");
        if (hours == std::string::npos || format.mask.find('a') != std::string::npos) {
            throw;
        }
        format.mask.replace(hours, 2, "HH");
        return constant.value(format, conventions);
    }
}

class Constant final : public MapStep {
public:
    Constant(const Options& options, Binding& binding) {
        Schema schema = binding.input();
        std::string date_mask;
        for (ConstantField constant : options.fields) {
            if (!constant.field.name.empty()) {
                Field& field = constant.field;
                field.type = field.type == Type::None && constant.empty_string ? Type::String : field.type;
                constants_.add(field.type,
                               value_of(constant, reading_format(constant, date_mask), binding.conventions()),
                               binding.batch_rows());
                field.format = {.mask = field.format.mask};
                schema.add(std::move(field));
            }
        }
        binding.set_output(std::move(schema));
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override {
        Batch output = batch;
        constants_.append_to(output);
        return output;
    }

private:
    RepeatedColumns constants_;
};

} // namespace

StepType constant_type() {
    return step_type<Constant, Options>({
        .id = "Constant",
        .title = "Add constants",
        .summary = "Adds fields that have the same value in every row.",
        .notes = "An Integer or BigNumber in plain notation is read as such, whatever its mask. The decimal, grouping "
                 "and currency symbols serve to read the value, and do not stay on the field. A Date with no mask is "
                 "read by the mask of the Date before it. Variables are not replaced.",
    });
}

} // namespace lather
