#include "engine/base/text.hpp"
#include "engine/data/java_text.hpp"
#include "engine/data/neighbours.hpp"
#include "engine/data/value_table.hpp"
#include "engine/step/step.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/groups/aggregate.hpp"
#include "steps/groups/sorted_input.hpp"

#include <algorithm>

namespace lather {
namespace {

struct TargetOptions {
    std::string source;
    std::string key_value;
    Field field;
    std::string date_mask;
    Function function = Function::LastOrNull;

    void describe(Spec& spec) {
        spec.field("field_name", source, "The field that holds the value.");
        spec.expanded("key_value", key_value, "The key whose rows give the value.");
        describe_field(spec, field,
                       {"target_name", "target_type", "", "target_length", "target_precision", "", "", "", ""});
        spec.text("target_format", date_mask, "The mask with which text is read as a date.");
        spec.choice("target_aggregation_type", function,
                    {{"-", Function::LastOrNull},
                     {"SUM", Function::Sum},
                     {"AVERAGE", Function::Average},
                     {"MIN", Function::Min},
                     {"MAX", Function::Max},
                     {"COUNT_ALL", Function::CountRows},
                     {"CONCAT_COMMA", Function::Concatenate}},
                    "What becomes of several rows with the key. With `-`, the last one counts.");
    }
};

struct Options {
    std::string key_field;
    std::vector<std::string> group;
    std::vector<TargetOptions> targets;

    void describe(Spec& spec) {
        spec.field("key_field", key_field, "The field that says which new field a row fills.");
        spec.texts("group/field", "name", group, "The fields that make a group, which becomes one row.",
                   Spec::Kind::Field);
        spec.list("fields/field", targets, "The new fields.");
    }
};

/// One new field: its values are converted, aggregated, and converted again if the function changed their type.
class Pivot {
public:
    Pivot(const TargetOptions& options, const Binding& binding)
        : column_(binding.input().index_of(options.source)), source_(source_field(options, binding.input()[column_])),
          field_(target_field(options, source_.type, binding.conventions())),
          subject_(subject_field(options.function, source_, field_)),
          aggregate_(options.function, subject_,
                     {.name = field_.name, .parameter = ",", .zero_for_null = all_nulls_are_zero(binding)}, binding),
          to_subject_(source_, subject_.type, binding.conventions()),
          to_target_(aggregate_.result_type() == source_.type ? source_ : Field{field_.name, aggregate_.result_type()},
                     field_.type, binding.conventions()) {}

    std::size_t column() const { return column_; }
    const Field& field() const { return field_; }

    /// `rows` are those of the part that have this field's key, as rows of the whole batch.
    void add(const Batch& batch, const GroupedRows& part, const RowList& rows, Faults& faults) {
        RowList groups(rows.size());
        std::transform(rows.begin(), rows.end(), groups.begin(),
                       [&](RowIndex row) { return part.groups[row - part.first]; });
        Faults own;
        aggregate_.add(aggregate_.prepare(to_subject_(batch[column_].take(rows), own), own), groups, part.group_count);
        for (Fault& fault : own) {
            fault.row = rows[fault.row];
            faults.push_back(std::move(fault));
        }
    }

    Column results(std::size_t count) { return to_target_(aggregate_.next_results(count)); }

private:
    static Field source_field(const TargetOptions& options, Field source) {
        if (is_temporal(options.field.type) && !options.date_mask.empty()) {
            source.format.mask = options.date_mask;
        }
        return source;
    }

    static Field target_field(const TargetOptions& options, Type source, const Conventions& conventions) {
        const Field& field = options.field;
        const Type undeclared = options.function == Function::CountRows ? Type::Integer : source;
        return made_field(field.name, field.type == Type::None ? undeclared : field.type, conventions, field.length,
                          field.precision);
    }

    /// Numbers and dates are compared and added as such, even where they come as text or leave as text.
    static Field subject_field(Function function, Field source, const Field& target) {
        const bool adds = function == Function::Sum || function == Function::Average;
        if (function != Function::CountRows && (adds ? is_numeric(target.type) : source.type == Type::String)) {
            source.type = target.type;
        }
        return source;
    }

    std::size_t column_;
    Field source_;
    Field field_;
    Field subject_;
    Aggregate aggregate_;
    Converter to_subject_;
    Converter to_target_;
};

class Denormaliser final : public BatchStep {
public:
    Denormaliser(const Options& options, Binding& binding)
        : key_column_(binding.input().index_of(options.key_field)),
          key_as_text_(binding.input()[key_column_], JavaText::Style::Compatible, binding.conventions()),
          key_values_({.type = Type::String}, binding.conventions()),
          neighbours_({binding.input(), binding.input().indexes_of(options.group), binding.conventions()}) {
        const Schema& input = binding.input();
        warn_unless_sorted(binding, input, input.indexes_of(options.group));
        kept_columns_ = all_indexes(input);
        std::erase(kept_columns_, key_column_);
        ColumnBuilder key_values(Type::String);
        for (const TargetOptions& target : options.targets) {
            const Pivot& pivot = pivots_.emplace_back(target, binding);
            if (pivot.column() == key_column_) {
                throw Error(in_quotes(target.source) + " is the key field, so it cannot also hold a value");
            }
            std::erase(kept_columns_, pivot.column());
            key_values.append(target.key_value);
        }
        pivot_keys_ = key_values_.insert(key_values.finish());
        kept_.append_picks(Function::LastOrNull, input, kept_columns_, binding);
        Schema output = input.select(kept_columns_);
        for (const Pivot& pivot : pivots_) {
            output.add(pivot.field());
        }
        binding.set_output(std::move(output));
    }

    void process(const Batch& batch, Context& context) override {
        const Batch kept = batch.select(kept_columns_);
        const Column key_texts = key_as_text_(batch[key_column_]);
        const RowList keys = key_values_.find(key_texts);
        for (const GroupedRows& part : splitter_.split(neighbours_.starts(batch), batch.rows())) {
            kept_.add(part.of(kept), part.groups, part.group_count);
            std::vector<RowList> rows_by_key(key_values_.size());
            for (RowIndex row = part.first; row < part.first + part.groups.size(); ++row) {
                if (keys[row] != no_row && !key_texts.texts()[row].empty()) {
                    rows_by_key[keys[row]].push_back(row);
                }
            }
            Faults faults;
            for (std::size_t index = 0; index < pivots_.size(); ++index) {
                pivots_[index].add(batch, part, rows_by_key[pivot_keys_[index]], faults);
            }
            if (!faults.empty()) {
                context.reject(batch, std::move(faults));
            }
            if (part.complete) {
                close(part.group_count, context);
            }
        }
    }

    void finish(Context& context) override {
        if (splitter_.open()) {
            close(1, context);
        }
    }

private:
    void close(std::size_t group_count, Context& context) {
        Batch output = kept_.next_results(group_count);
        for (Pivot& pivot : pivots_) {
            output.add(pivot.results(group_count));
        }
        context.emit(output);
    }

    std::size_t key_column_;
    JavaText key_as_text_;
    ValueTable key_values_;
    RowList pivot_keys_; ///< each pivot's number in key_values_
    std::vector<Pivot> pivots_;
    std::vector<std::size_t> kept_columns_;
    Aggregates kept_;
    Neighbours neighbours_;
    GroupSplitter splitter_;
};

} // namespace

StepType denormaliser_type() {
    return step_type<Denormaliser, Options>({
        .id = "Denormaliser",
        .title = "Row denormaliser",
        .summary = "Turns each group of key and value rows into one row, with a field for each key.",
        .notes =
            R"(Sort the rows on the group's fields first. The key and value fields are removed, and others keep the
values of the group's last row. Keys are matched as text: `7`, `7.0` for a Number, `2024/01/31 00:00:00.000`.

Values are converted with their own field's mask and symbols. As in Kettle, `target_format` counts only for dates, and
the target's symbols and `target_null_string` not at all. `COUNT_ALL` counts nulls too; the other functions skip them.
Text is converted to the target type before `MIN` and `MAX` compare it.)",
    });
}

} // namespace lather
