// The aggregate functions of Group by, Memory group by and Row denormaliser.
#pragma once

#include "engine/data/converter.hpp"
#include "engine/step/context.hpp"

namespace lather {

class Accumulator;

enum class Function {
    Sum,
    Average,
    RunningSum,
    RunningAverage,
    Median,
    Percentile,
    NearestRank,
    Deviation,
    SampleDeviation,
    Min,
    Max,
    First,
    Last,
    FirstOrNull,
    LastOrNull,
    CountValues,
    CountRows,
    CountDistinct,
    ConcatenateWithComma,
    Concatenate,
};

/// The result is one of the values.
constexpr bool picks(Function function) {
    return function >= Function::Min && function <= Function::LastOrNull;
}

constexpr bool counts(Function function) {
    return function >= Function::CountValues && function <= Function::CountDistinct;
}

/// There is a result for each row, and none for a group.
constexpr bool runs(Function function) {
    return function == Function::RunningSum || function == Function::RunningAverage;
}

/// One function over the values of one field, for many groups at once, which are numbered from 0.
class Aggregate {
public:
    struct Settings {
        std::string name;            ///< for messages
        std::string parameter;       ///< the percentage, or the separator
        bool zero_for_null = false;  ///< a null result becomes 0 or the empty text
        bool sums_as_number = false; ///< whatever the field's type
        bool distinct_null = false;  ///< a group with no values has a distinct count of null, not 0
    };

    Aggregate(Function function, const Field& subject, Settings settings, const Environment& environment);
    Aggregate(Aggregate&& other) noexcept;
    ~Aggregate();

    Function function() const { return function_; }
    Type result_type() const { return counts(function_) ? Type::Integer : working_type_; }

    /// The subject's values as add() takes them.
    Column prepare(const Column& subject, Faults& faults) const;
    /// There are `group_count` groups by now; some may never get a value.
    void add(const Column& prepared, const RowList& groups, std::size_t group_count);
    /// After the last add(): the results of the next `count` groups. After the last group's, it starts again with none.
    Column next_results(std::size_t count);
    std::size_t bytes() const;

private:
    Function function_;
    Field subject_;
    Settings settings_;
    const Environment& environment_;
    Type working_type_;
    std::optional<Converter> convert_;
    std::unique_ptr<Accumulator> accumulator_;
    std::size_t group_count_ = 0;
    std::size_t finished_ = 0;
};

/// Whether Kettle's variable asks that null results become zero.
bool all_nulls_are_zero(const Environment& environment);

/// Several aggregates over the same groups, each of one column of a batch.
class Aggregates {
public:
    void append(std::size_t column, Aggregate aggregate);
    /// The value that each of these columns has in a group's first or last row.
    void append_picks(Function function, const Schema& schema, const std::vector<std::size_t>& columns,
                      const Environment& environment);

    std::size_t size() const { return aggregates_.size(); }
    const Aggregate& operator[](std::size_t index) const { return aggregates_[index]; }

    // As in Aggregate, with a column for each.

    /// Rows with a value that does not convert are rejected, and taken out of the batch.
    Batch prepare(Batch& batch, Context& context) const;
    void add(const Batch& prepared, const RowList& groups, std::size_t group_count);
    Batch next_results(std::size_t count);
    std::size_t bytes() const;

private:
    std::vector<std::size_t> columns_;
    std::vector<Aggregate> aggregates_;
};

} // namespace lather
