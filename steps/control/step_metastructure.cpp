#include "engine/step/step.hpp"

namespace lather {
namespace {

struct Options {
    bool add_row_count = false;
    std::string row_count_field;

    void describe(Spec& spec) {
        spec.flag("outputRowcount", add_row_count, "Adds the number of incoming rows.");
        spec.text("rowcountField", row_count_field, "The field for it.");
    }
};

/// Kettle reports a precision by the type, for the types that have none.
std::int64_t reported_precision(const Field& field) {
    if (field.type == Type::Integer || field.type == Type::Boolean) {
        return 0;
    }
    return field.type == Type::String ? -1 : field.precision;
}

class StepMetastructure final : public BatchStep {
public:
    StepMetastructure(const Options& options, Binding& binding) : options_(options), input_(binding.input()) {
        if (options.add_row_count) {
            output_.add({options.row_count_field, Type::Integer});
        }
        binding.set_output(output_);
    }

    void process(const Batch& batch, Context& /*context*/) override {
        rows_ += static_cast<std::int64_t>(batch.rows());
    }

    void finish(Context& context) override {
        if (rows_ == 0) {
            return;
        }
        BatchBuilder layout(output_);
        for (const Field& field : input_) {
            std::size_t column = 0;
            layout[column++].append(static_cast<std::int64_t>(layout.rows() + 1));
            layout[column++].append(field.name);
            layout[column++].append_value(field.display_name.empty() ? Value() : field.display_name);
            layout[column++].append(type_name(field.type));
            layout[column++].append(std::int64_t{field.length});
            layout[column++].append(reported_precision(field));
            layout[column++].append(field.origin);
            if (options_.add_row_count) {
                layout[column].append(rows_);
            }
            layout.end_row();
        }
        context.emit(layout.finish());
    }

private:
    const Options& options_;
    Schema input_;
    Schema output_{{{"Position", Type::Integer},
                    {"Fieldname", Type::String},
                    {"Comments", Type::String},
                    {"Type", Type::String},
                    {"Length", Type::Integer},
                    {"Precision", Type::Integer},
                    {"Origin", Type::String}}};
    std::int64_t rows_ = 0;
};

} // namespace

StepType step_metastructure_type() {
    return step_type<StepMetastructure, Options>({
        .id = "StepMetastructure",
        .title = "Metadata structure of stream",
        .summary = "Gives one row for each incoming field, with its name, type, length, precision and origin.",
        .notes = "Comments holds the display name. As in Kettle, a stream with no rows gives none.",
    });
}

} // namespace lather
