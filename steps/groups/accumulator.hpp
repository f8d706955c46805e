// What aggregate functions keep for each of many groups, which are numbered from 0.
#pragma once

#include "engine/data/column_builder.hpp"
#include "engine/data/pages.hpp"
#include "engine/data/workspace.hpp"
#include "engine/value/order.hpp"

#include <algorithm>

namespace lather {

class Accumulator {
public:
    virtual ~Accumulator() = default;

    /// Adds each value to its group. There are `group_count` groups by now; some may never get a value.
    virtual void add(const Column& values, const RowList& groups, std::size_t group_count) = 0;
    /// Appends the results of `count` groups. Calls follow the last add(), and go through the groups in order.
    virtual void finish(std::size_t first, std::size_t count, ColumnBuilder& results) = 0;
    /// After every group is finished: starts again with none.
    virtual void clear() = 0;
    /// Apart from what it reserves itself.
    virtual std::size_t bytes() const = 0;
};

/// An Accumulator with one State for each group.
template <class State> class StateAccumulator : public Accumulator {
public:
    void clear() override { states_.clear(); }
    std::size_t bytes() const override { return states_.size() * sizeof(State) * (plain ? 1 : 2); }

protected:
    State* states_for(std::size_t group_count) {
        const std::size_t known = states_.size();
        states_.resize(group_count);
        std::fill(states_.begin() + known, states_.end(), State());
        return std::to_address(states_.begin());
    }

    static void prefetch_ahead(const State* states, const RowList& groups, std::size_t row) {
        constexpr std::size_t rows_ahead = 32;
        __builtin_prefetch(&states[groups[std::min(row + rows_ahead, groups.size() - 1)]]);
    }

    /// Calls `update(state, value)` for each value that is not null.
    template <class T> void update(const Column& column, const RowList& groups, std::size_t group_count, auto update) {
        State* const states = states_for(group_count);
        const auto values = column.values<T>();
        const auto nulls = column.null_flags();
        for (std::size_t row = 0; row < values.size(); ++row) {
            prefetch_ahead(states, groups, row);
            if (nulls.empty() || !nulls[row]) {
                update(states[groups[row]], values[row]);
            }
        }
    }

    std::span<const State> states(std::size_t first, std::size_t count) const { return {&states_[first], count}; }

private:
    static constexpr bool plain = std::is_trivially_copyable_v<State>;

    std::conditional_t<plain, PageVector<State>, std::vector<State>> states_;
};

using AccumulatorPointer = std::unique_ptr<Accumulator>;

// In accumulator.cpp: these keep a fixed amount for each group.

enum class Pick { First, Last, FirstOrNull, LastOrNull, Least, LeastOrNull, Greatest };

AccumulatorPointer make_picker(Pick pick, Type type, const ValueOrder& order);
AccumulatorPointer make_counter(bool counts_nulls);
AccumulatorPointer make_total(Type type, bool average);
/// Of Numbers.
AccumulatorPointer make_deviation(bool of_sample);

// In sorting_accumulator.cpp: these need all of a group's values, and keep them in a Sorter.

/// Of Numbers.
AccumulatorPointer make_percentile(double percent, bool nearest_rank, const Workspace& workspace);
AccumulatorPointer make_distinct_counter(Type type, bool null_for_none, const Workspace& workspace);
/// Of Strings.
AccumulatorPointer make_concatenation(std::string separator, const Workspace& workspace);

} // namespace lather
