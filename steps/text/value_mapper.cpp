#include "engine/data/java_text.hpp"
#include "engine/data/value_table.hpp"
#include "engine/step/step.hpp"
#include "engine/value/strings.hpp"

#include <algorithm>
#include <array>

namespace lather {
namespace {

struct Mapping {
    std::string source;
    std::string target;

    void describe(Spec& spec) {
        spec.text("source_value", source, "The value to replace; empty for null.");
        spec.text("target_value", target, "What it becomes; empty for null.");
    }
};

struct Options {
    std::string field;
    std::string new_field;
    std::string otherwise;
    std::vector<Mapping> mappings;

    void describe(Spec& spec) {
        spec.field("field_to_use", field, "The field to map.");
        spec.text("target_field", new_field, "A new String field for the result. With none, the field is changed.");
        spec.text("non_match_default", otherwise, "The result for values that are not listed, other than null.");
        spec.list("fields/field", mappings, "The values and their results.");
    }
};

class ValueMapper final : public MapStep {
public:
    ValueMapper(const Options& options, Binding& binding)
        : index_(binding.input().index_of(options.field)), in_place_(options.new_field.empty()),
          source_text_(binding.input()[index_], JavaText::Style::Compatible, binding.conventions()),
          sources_(Field{.type = Type::String}, binding.conventions()) {
        std::vector<std::string_view> targets;
        for (const Mapping& mapping : options.mappings) {
            const RowIndex number = sources_.insert(Column::repeated(Type::String, mapping.source, 1)).front();
            if (mapping.source.empty() && std::exchange(for_null_, number) != no_row) {
                throw Error("more than one source value is empty");
            }
            targets.resize(sources_.size());
            targets[number] = mapping.target;
        }
        if (!options.otherwise.empty()) {
            for_others_ = static_cast<RowIndex>(targets.size());
            targets.emplace_back(options.otherwise);
        }

        ColumnBuilder texts(Type::String);
        int length = -1;
        for (const std::string_view target : targets) {
            target.empty() ? texts.append_null() : texts.append(target);
            length = std::max(length, static_cast<int>(utf16_length(target)));
        }
        Schema output = binding.input();
        const std::size_t result =
            in_place_ ? index_ : output.add({.name = options.new_field, .type = Type::String, .length = length});
        targets_ = Converter({.name = options.field, .type = Type::String}, output[result].type,
                             binding.conventions())(texts.finish());
        output[result].format.lazy = false;
        binding.set_output(std::move(output));
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override {
        const Column sources = source_text_(batch[index_]);
        RowList rows = sources_.find(sources);
        for (RowIndex row = 0; row < rows.size(); ++row) {
            const RowIndex target = sources.texts()[row].empty() ? for_null_
                                    : rows[row] == no_row        ? for_others_
                                                                 : rows[row];
            rows[row] = in_place_ && target == no_row ? static_cast<RowIndex>(targets_.size()) + row : target;
        }
        Batch output = batch;
        if (in_place_) {
            output.set(index_, Column::concatenated(std::array{targets_, batch[index_]}).take(rows));
        } else {
            output.add(targets_.take(rows));
        }
        return output;
    }

private:
    std::size_t index_;
    bool in_place_;
    JavaText source_text_;
    ValueTable sources_;
    Column targets_; ///< by the number of the source
    RowIndex for_null_ = no_row;
    RowIndex for_others_ = no_row;
};

} // namespace

StepType value_mapper_type() {
    return step_type<ValueMapper, Options>({
        .id = "ValueMapper",
        .title = "Value mapper",
        .summary = "Replaces listed values by others.",
        .notes = "Values are matched as text, heeding case; a Number is spelled like `2.0`. Of two equal source values "
                 "the last counts. With no default, a value that is not listed stays as it is, or gives null in a new "
                 "field. A field that is changed keeps its type.",
    });
}

} // namespace lather
