#include "engine/data/keys.hpp"
#include "engine/step/step.hpp"

#include <algorithm>
#include <array>

namespace lather {
namespace {

struct Options {
    std::string field;
    std::vector<std::string> new_fields;

    void describe(Spec& spec) {
        spec.field("field_name", field, "The field whose values are laid side by side.");
        spec.texts("fields/field", "name", new_fields, "The fields that take its place, one for each row of a group.");
    }
};

class Flattener final : public BatchStep {
public:
    Flattener(const Options& options, Binding& binding)
        : index_(binding.input().index_of(options.field)), group_rows_(options.new_fields.size()),
          kept_(all_indexes(binding.input())) {
        if (group_rows_ == 0) {
            throw Error("no target fields are given");
        }
        std::erase(kept_, index_);
        Schema output = binding.input().select(kept_);
        for (const std::string& name : options.new_fields) {
            Field field = binding.input()[index_];
            field.name = name;
            field.origin.clear();
            output.add(std::move(field));
        }
        binding.set_output(std::move(output));
    }

    void process(const Batch& batch, Context& context) override {
        const Batch rows = waiting_.empty() ? batch : Batch::concatenated(std::array{waiting_, batch});
        const std::size_t whole = rows.rows() - rows.rows() % group_rows_;
        context.emit(flattened(rows.slice(0, whole)));
        waiting_ = rows.slice(whole, rows.rows() - whole).compacted();
    }

    void finish(Context& context) override {
        if (!waiting_.empty()) {
            context.emit(flattened(waiting_));
        }
    }

private:
    /// The last group may be short.
    Batch flattened(const Batch& batch) const {
        RowList rows((batch.rows() + group_rows_ - 1) / group_rows_);
        for (std::size_t group = 0; group < rows.size(); ++group) {
            rows[group] = static_cast<RowIndex>(std::min((group + 1) * group_rows_, batch.rows()) - 1);
        }
        Batch output = batch.select(kept_).take(rows);
        for (std::size_t place = 0; place < group_rows_; ++place) {
            for (std::size_t group = 0, row = place; group < rows.size(); ++group, row += group_rows_) {
                rows[group] = row < batch.rows() ? static_cast<RowIndex>(row) : no_row;
            }
            output.add(batch[index_].take(rows));
        }
        return output;
    }

    std::size_t index_;
    std::size_t group_rows_;
    std::vector<std::size_t> kept_;
    Batch waiting_; ///< the rows of a group that is not yet whole
};

} // namespace

StepType flattener_type() {
    return step_type<Flattener, Options>({
        .id = "Flattener|Flatterner",
        .title = "Row flattener",
        .summary = "Turns each few rows into one, with the values of a field side by side.",
        .notes =
            "The other fields come from the last row of the group. A last group that is short is filled with nulls.",
    });
}

} // namespace lather
