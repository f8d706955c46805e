#include "engine/base/text.hpp"
#include "steps/common/required.hpp"
#include "steps/files/line_format.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    LineOptions line;
    Field target{.type = Type::String, .length = 0, .precision = 0};
    bool remove_joined = false;
    std::int64_t split_every = 0;

    void describe(Spec& spec) {
        spec.text("ConcatFields/targetFieldName", target.name, "The field to add.");
        spec.integer("ConcatFields/targetFieldLength", target.length, "Its declared length, which cuts nothing here.");
        spec.flag("ConcatFields/removeSelectedFields", remove_joined, "Removes the fields that were joined.");
        line.describe(spec);
        spec.integer("file/splitevery", split_every, "Without a footer it changes nothing; with one it is refused.");
    }
};

class ConcatFields final : public BatchStep {
public:
    ConcatFields(const Options& options, Binding& binding)
        : options_(options.line), format_(options.line, binding.input(), LineFormat::Purpose::Field, "", binding) {
        if (options.line.footer && options.split_every > 0) {
            throw Error("repeating the footer every few rows (splitevery) is not supported");
        }
        const std::vector<std::size_t> joined = format_.columns();
        for (std::size_t column = 0; column < binding.input().size(); ++column) {
            if (!options.remove_joined || std::find(joined.begin(), joined.end(), column) == joined.end()) {
                kept_.push_back(column);
            }
        }
        output_ = binding.input().select(kept_);
        Field target = options.target;
        required(target.name, "the target field");
        target.format.encoding = options.line.encoding;
        output_.add(std::move(target));
        binding.set_output(output_);
    }

    void process(const Batch& batch, Context& context) override {
        if (!std::exchange(has_rows_, true) && options_.header) {
            emit_alone(format_.names(), context);
        }
        Faults faults;
        const Lines lines = format_.lines(batch, faults);
        std::vector<std::string_view> texts(batch.rows());
        for (std::size_t row = 0; row < texts.size(); ++row) {
            texts[row] = lines.rows(row, row + 1);
        }
        Batch output = batch.select(kept_);
        output.add(Column(Type::String, std::move(texts), {}, {lines.memory}));
        context.emit(output, batch, std::move(faults));
    }

    void finish(Context& context) override {
        if (has_rows_ && options_.footer) {
            emit_alone(format_.names(), context);
        }
        if (!trimmed(options_.ending).empty()) {
            emit_alone(options_.ending, context);
        }
    }

private:
    /// A row that is null but for the target field.
    void emit_alone(const std::string& text, Context& context) const {
        Batch row(1);
        for (std::size_t column = 0; column < kept_.size(); ++column) {
            row.add(Column::nulls(output_[column].type, 1));
        }
        row.add(Column::repeated(Type::String, text, 1));
        context.emit(row);
    }

    const LineOptions& options_;
    LineFormat format_;
    std::vector<std::size_t> kept_;
    Schema output_;
    bool has_rows_ = false;
};

} // namespace

StepType concat_fields_type() {
    return step_type<ConcatFields, Options>({
        .id = "ConcatFields",
        .title = "Concat fields",
        .summary = "Joins fields into one String, spelled as Text file output would write them.",
        .notes =
            R"(- Only Strings are ever quoted. A fast dump quotes nothing unless quotes are forced, and then every value.
- A header, a footer and an ending line are rows of their own, in which the other fields are null.)",
    });
}

} // namespace lather
