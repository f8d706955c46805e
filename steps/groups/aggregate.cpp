#include "steps/groups/aggregate.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "steps/common/rejects.hpp"
#include "steps/groups/accumulator.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

Type working_type(Function function, Type subject, bool sums_as_number) {
    switch (function) {
    case Function::Sum:
    case Function::Average:
    case Function::RunningSum:
        return is_numeric(subject) && !sums_as_number ? subject : Type::Number;
    case Function::RunningAverage:
        return subject == Type::BigNumber ? subject : Type::Number;
    case Function::ConcatenateWithComma:
    case Function::Concatenate:
        return Type::String;
    default:
        return picks(function) || counts(function) ? subject : Type::Number;
    }
}

double percentage(const Aggregate::Settings& settings) {
    const std::optional<Decimal> number = Decimal::parse(trimmed(settings.parameter));
    if (!number || *number <= Decimal(0) || *number > Decimal(100)) {
        throw Error(fmt::format("the percentile of {} is {}, but must be a number above 0 and at most 100",
                                in_quotes(settings.name), in_quotes(settings.parameter)));
    }
    return number->to_double();
}

AccumulatorPointer make_accumulator(Function function, const Field& subject, Type type,
                                    const Aggregate::Settings& settings, const Environment& environment) {
    const Workspace workspace(environment);
    const auto picker = [&](Pick pick) {
        return make_picker(pick, type, ValueOrder(subject, environment.conventions()));
    };
    switch (function) {
    case Function::Sum:
    case Function::Average:
    case Function::RunningSum:
    case Function::RunningAverage:
        return make_total(type, function == Function::Average);
    case Function::Median:
        return make_percentile(50, false, workspace);
    case Function::Percentile:
    case Function::NearestRank:
        return make_percentile(percentage(settings), function == Function::NearestRank, workspace);
    case Function::Deviation:
    case Function::SampleDeviation:
        return make_deviation(function == Function::SampleDeviation);
    case Function::Min:
        return picker(environment.variables().is_on("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED") ? Pick::LeastOrNull
                                                                                             : Pick::Least);
    case Function::Max:
        return picker(Pick::Greatest);
    case Function::First:
        return picker(Pick::First);
    case Function::Last:
        return picker(Pick::Last);
    case Function::FirstOrNull:
        return picker(Pick::FirstOrNull);
    case Function::LastOrNull:
        return picker(Pick::LastOrNull);
    case Function::CountValues:
    case Function::CountRows:
        return make_counter(function == Function::CountRows);
    case Function::CountDistinct:
        return make_distinct_counter(type, settings.distinct_null, workspace);
    case Function::ConcatenateWithComma:
    case Function::Concatenate:
        break;
    }
    return make_concatenation(function == Function::Concatenate ? settings.parameter : ", ", workspace);
}

/// A null row already holds its type's zero.
Column with_zero_for_null(const Column& column) {
    if (column.null_flags().empty() || !(is_numeric(column.type()) || column.type() == Type::String)) {
        return column;
    }
    return with_storage(column.type(), [&]<class T>(std::type_identity<T>) {
        return Column(column.type(), std::vector(column.values<T>().begin(), column.values<T>().end()), {},
                      {column.text_memory().begin(), column.text_memory().end()});
    });
}

} // namespace

Aggregate::Aggregate(Function function, const Field& subject, Settings settings, const Environment& environment)
    : function_(function), subject_(subject), settings_(std::move(settings)), environment_(environment),
      working_type_(working_type(function, subject.type, settings_.sums_as_number)),
      accumulator_(make_accumulator(function, subject, working_type_, settings_, environment)) {
    if (working_type_ != subject.type) {
        convert_.emplace(subject, working_type_, environment.conventions());
    }
}

Aggregate::Aggregate(Aggregate&& other) noexcept = default;
Aggregate::~Aggregate() = default;

Column Aggregate::prepare(const Column& subject, Faults& faults) const {
    if (function_ == Function::FirstOrNull || function_ == Function::LastOrNull || function_ == Function::CountRows) {
        return subject;
    }
    return environment_.nulls_of(convert_ ? (*convert_)(subject, faults) : subject);
}

void Aggregate::add(const Column& prepared, const RowList& groups, std::size_t group_count) {
    group_count_ = group_count;
    accumulator_->add(runs(function_) ? prepared.slice(0, 0) : prepared, groups, group_count);
}

Column Aggregate::next_results(std::size_t count) {
    ColumnBuilder results(result_type(), count);
    within("field " + in_quotes(settings_.name), [&] { accumulator_->finish(finished_, count, results); });
    finished_ += count;
    if (finished_ == group_count_) {
        // Room for a batch's groups is worth keeping, but more would be held without a reservation.
        if (group_count_ > environment_.batch_rows()) {
            accumulator_ = make_accumulator(function_, subject_, working_type_, settings_, environment_);
        } else {
            accumulator_->clear();
        }
        finished_ = group_count_ = 0;
    }
    return settings_.zero_for_null ? with_zero_for_null(results.finish()) : results.finish();
}

std::size_t Aggregate::bytes() const {
    return accumulator_->bytes();
}

bool all_nulls_are_zero(const Environment& environment) {
    return environment.variables().is_on("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO");
}

void Aggregates::append(std::size_t column, Aggregate aggregate) {
    columns_.push_back(column);
    aggregates_.push_back(std::move(aggregate));
}

void Aggregates::append_picks(Function function, const Schema& schema, const std::vector<std::size_t>& columns,
                              const Environment& environment) {
    for (const std::size_t column : columns) {
        append(column, Aggregate(function, schema[column], {.name = schema[column].name}, environment));
    }
}

Batch Aggregates::prepare(Batch& batch, Context& context) const {
    const auto prepare_all = [&](const Batch& rows, Faults& faults) {
        Batch prepared(rows.rows());
        for (std::size_t index = 0; index < size(); ++index) {
            // Rows may be counted even if they have no fields.
            prepared.add(aggregates_[index].function() == Function::CountRows
                             ? Column(Type::Boolean, std::vector<Flag>(rows.rows()))
                             : aggregates_[index].prepare(rows[columns_[index]], faults));
        }
        return prepared;
    };
    return compute_or_reject(batch, prepare_all, context);
}

void Aggregates::add(const Batch& prepared, const RowList& groups, std::size_t group_count) {
    for (std::size_t index = 0; index < size(); ++index) {
        aggregates_[index].add(prepared[index], groups, group_count);
    }
}

Batch Aggregates::next_results(std::size_t count) {
    Batch results(count);
    for (Aggregate& aggregate : aggregates_) {
        results.add(aggregate.next_results(count));
    }
    return results;
}

std::size_t Aggregates::bytes() const {
    std::size_t bytes = 0;
    for (const Aggregate& aggregate : aggregates_) {
        bytes += aggregate.bytes();
    }
    return bytes;
}

} // namespace lather
