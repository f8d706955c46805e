#include "steps/groups/grouping.hpp"

#include "steps/common/counter_field.hpp"

#include <algorithm>

namespace lather {

void AggregateOptions::describe(Spec& spec) {
    spec.text("aggregate", name, "The new field's name.");
    spec.text("subject", subject, "The field whose values are aggregated. COUNT_ANY needs none.");
    spec.choice("type", function,
                {{"SUM", Function::Sum},
                 {"AVERAGE", Function::Average},
                 {"MEDIAN", Function::Median},
                 {"PERCENTILE", Function::Percentile},
                 {"PERCENTILE_NEAREST_RANK", Function::NearestRank},
                 {"STD_DEV", Function::Deviation},
                 {"STD_DEV_SAMPLE", Function::SampleDeviation},
                 {"MIN", Function::Min},
                 {"MAX", Function::Max},
                 {"FIRST", Function::First},
                 {"LAST", Function::Last},
                 {"FIRST_INCL_NULL", Function::FirstOrNull},
                 {"LAST_INCL_NULL", Function::LastOrNull},
                 {"COUNT_ALL", Function::CountValues},
                 {"COUNT_ANY", Function::CountRows},
                 {"COUNT_DISTINCT", Function::CountDistinct},
                 {"CONCAT_COMMA", Function::ConcatenateWithComma},
                 {"CONCAT_STRING", Function::Concatenate},
                 {"CUM_SUM", Function::RunningSum},
                 {"CUM_AVG", Function::RunningAverage}},
                "The function. COUNT_ANY counts rows, and COUNT_ALL the values that are not null.");
    spec.expanded("valuefield", parameter, "The percentage of a percentile, or the separator of CONCAT_STRING.");
}

Field AggregateOptions::bind(Aggregates& aggregates, Aggregate::Settings settings, const Binding& binding) const {
    const bool has_subject = function != Function::CountRows;
    const std::size_t column = has_subject ? binding.input().index_of(subject) : 0;
    const Field source = has_subject ? binding.input()[column] : Field();
    settings.name = name;
    settings.parameter = parameter;
    settings.zero_for_null =
        all_nulls_are_zero(binding) || function == Function::Concatenate || function == Function::ConcatenateWithComma;
    aggregates.append(column, Aggregate(function, source, std::move(settings), binding));

    const Type type = aggregates[aggregates.size() - 1].result_type();
    Field field =
        counts(function) ? counter_field(name, binding.conventions()) : made_field(name, type, binding.conventions());
    if (has_subject && (type == source.type || !is_temporal(source.type))) {
        field.format.mask = source.format.mask;
    }
    return field;
}

void GroupingOptions::describe(Spec& spec) {
    spec.texts("group/field", "name", keys, "The fields that make a group. With none, all rows are one group.",
               Spec::Kind::Field);
    spec.list("fields/field", aggregates, "What is computed for each group.");
    spec.choice("give_back_row", empty_input,
                {{"if counting", EmptyInput::RowIfCounting}, {"Y", EmptyInput::Row}, {"N", EmptyInput::NoRow}},
                "Whether an empty input gives one row.");
}

bool GroupingOptions::gives_row_for_empty_input() const {
    return empty_input == EmptyInput::RowIfCounting
               ? std::any_of(aggregates.begin(), aggregates.end(),
                             [](const auto& each) { return counts(each.function); })
               : empty_input == EmptyInput::Row;
}

} // namespace lather
