#include "engine/data/sorter.hpp"
#include "steps/groups/accumulator.hpp"

#include <cmath>

namespace lather {
namespace {

/// Sorts the values that are not null by group, and then by value unless `order_type` is None.
/// The state of a group is the number of its values.
class SortingAccumulator : public StateAccumulator<std::size_t> {
public:
    SortingAccumulator(Type order_type, const Workspace& workspace)
        : encode_(Schema({Field{.type = Type::Integer}, Field{.type = order_type}}),
                  order_type == Type::None ? std::vector<std::size_t>{0} : std::vector<std::size_t>{0, 1},
                  Conventions()),
          sorter_(workspace) {}

    void add(const Column& values, const RowList& groups, std::size_t group_count) final {
        std::size_t* const sizes = states_for(group_count);
        RowList rows;
        std::vector<std::int64_t> numbers;
        for (RowIndex row = 0; row < values.size(); ++row) {
            if (!values.is_null(row)) {
                rows.push_back(row);
                numbers.push_back(groups[row]);
                ++sizes[groups[row]];
            }
        }
        const Column kept = rows.size() == values.size() ? values : values.take(rows);
        sorter_.add(Batch({kept}, rows.size()),
                    encode_(Batch({Column(Type::Integer, std::move(numbers)), kept}, rows.size())));
    }

    void finish(std::size_t first, std::size_t count, ColumnBuilder& results) final {
        for (const std::size_t size : states(first, count)) {
            finish_group(size, results);
        }
    }

    void clear() final {
        StateAccumulator::clear();
        sorter_.clear();
        sorted_ = Column();
        read_ = 0;
    }

protected:
    /// It must pass over exactly `size` values.
    virtual void finish_group(std::size_t size, ColumnBuilder& results) = 0;
    virtual void batch_begins(const Sorter& /*sorter*/) {}

    /// Moves to the next value, and gives its row in the sorter's latest batch.
    std::size_t advance() {
        if (read_ == sorted_.size()) {
            sorted_ = sorter_.next().value()[0];
            read_ = 0;
            batch_begins(sorter_);
        }
        return read_++;
    }
    template <class T> T next_value() {
        const std::size_t row = advance();
        return sorted_.values<T>()[row];
    }

private:
    KeyEncoder encode_;
    Sorter sorter_;
    Column sorted_;
    std::size_t read_ = 0;
};

class Percentile final : public SortingAccumulator {
public:
    Percentile(double percent, bool nearest_rank, const Workspace& workspace)
        : SortingAccumulator(Type::Number, workspace), percent_(percent), nearest_rank_(nearest_rank) {}

private:
    void finish_group(std::size_t size, ColumnBuilder& results) override {
        if (size == 0) {
            return nearest_rank_ ? results.append_null() : results.append(std::nan(""));
        }
        const auto count = static_cast<double>(size);
        const double place =
            std::clamp(nearest_rank_ ? std::ceil(percent_ / 100 * count) : percent_ * (count + 1) / 100, 1.0, count);
        const auto rank = static_cast<std::size_t>(place);
        double result = 0;
        for (std::size_t seen = 1; seen <= size; ++seen) {
            const auto value = next_value<double>();
            if (seen == rank) {
                result = value;
            } else if (seen == rank + 1 && place != std::floor(place)) {
                result += (place - std::floor(place)) * (value - result);
            }
        }
        results.append(result);
    }

    double percent_;
    bool nearest_rank_;
};

class DistinctCounter final : public SortingAccumulator {
public:
    DistinctCounter(Type type, bool null_for_none, const Workspace& workspace)
        : SortingAccumulator(type, workspace), null_for_none_(null_for_none) {}

private:
    void batch_begins(const Sorter& sorter) override {
        starts_ = sorter.starts();
        starts_.push_back(no_row);
        next_start_ = starts_.begin();
    }

    void finish_group(std::size_t size, ColumnBuilder& results) override {
        std::int64_t distinct = 0;
        for (std::size_t seen = 0; seen < size; ++seen) {
            if (const std::size_t row = advance(); row == *next_start_) {
                ++distinct;
                ++next_start_;
            }
        }
        size == 0 && null_for_none_ ? results.append_null() : results.append(distinct);
    }

    bool null_for_none_;
    RowList starts_;
    RowList::const_iterator next_start_;
};

class Concatenation final : public SortingAccumulator {
public:
    Concatenation(std::string separator, const Workspace& workspace)
        : SortingAccumulator(Type::None, workspace), separator_(std::move(separator)) {}

private:
    void finish_group(std::size_t size, ColumnBuilder& results) override {
        text_.clear();
        for (std::size_t seen = 0; seen < size; ++seen) {
            text_ += text_.empty() ? std::string_view() : separator_;
            text_ += next_value<std::string_view>();
        }
        size == 0 ? results.append_null() : results.append(text_);
    }

    std::string separator_;
    std::string text_;
};

} // namespace

AccumulatorPointer make_percentile(double percent, bool nearest_rank, const Workspace& workspace) {
    return std::make_unique<Percentile>(percent, nearest_rank, workspace);
}

AccumulatorPointer make_distinct_counter(Type type, bool null_for_none, const Workspace& workspace) {
    return std::make_unique<DistinctCounter>(type, null_for_none, workspace);
}

AccumulatorPointer make_concatenation(std::string separator, const Workspace& workspace) {
    return std::make_unique<Concatenation>(std::move(separator), workspace);
}

} // namespace lather
