#include "steps/groups/accumulator.hpp"

#include "steps/groups/total.hpp"

#include <cmath>

namespace lather {
namespace {

/// How a group holds one value.
template <class T> struct Holder {
    using Held = T;

    const T& get(const Held& held) const { return held; }
    void set(Held& held, const T& value) { held = value; }
    void clear() {}
    std::size_t bytes() const { return 0; }
};

/// Texts are copied, so that no batch is kept alive. A new one takes the old one's room if it fits.
template <> struct Holder<std::string_view> {
    struct Held {
        std::size_t offset = 0;
        std::uint32_t size = 0;
        std::uint32_t room = 0;
    };

    std::string_view get(const Held& held) const { return {texts.begin() + held.offset, held.size}; }
    void set(Held& held, std::string_view text) {
        if (text.size() > held.room) {
            held.room = std::max<std::uint32_t>(text.size(), held.room * 2);
            held.offset = texts.size();
            texts.extend(held.room);
        }
        held.size = text.copy(texts.begin() + held.offset, text.size());
    }
    void clear() { texts.clear(); }
    std::size_t bytes() const { return texts.bytes(); }

    PageVector<char> texts;
};

enum class Holds : std::uint8_t { Nothing, Null, Value };

template <class T> struct Picked {
    typename Holder<T>::Held value{};
    Holds holds = Holds::Nothing;
};

template <class T> class Picker final : public StateAccumulator<Picked<T>> {
    using Base = StateAccumulator<Picked<T>>;

public:
    Picker(Pick pick, ValueOrder order) : pick_(pick), order_(std::move(order)) {}

    void add(const Column& column, const RowList& groups, std::size_t group_count) override {
        Picked<T>* const states = this->states_for(group_count);
        const auto values = column.values<T>();
        const std::size_t settled = settled_;
        const auto take_where = [&](auto replaces) {
            for (std::size_t row = 0; row < values.size(); ++row) {
                if (groups[row] < settled) {
                    continue;
                }
                this->prefetch_ahead(states, groups, row);
                if (Picked<T>& state = states[groups[row]]; replaces(state, row)) {
                    holder_.set(state.value, values[row]);
                    state.holds = column.is_null(row) ? Holds::Null : Holds::Value;
                }
            }
        };
        const auto is_beyond = [&](const Picked<T>& state, std::size_t row, int direction) {
            return state.holds == Holds::Nothing ||
                   (state.holds == Holds::Value && order_(values[row], holder_.get(state.value)) * direction > 0);
        };
        switch (pick_) {
        case Pick::First:
            return take_where(
                [&](auto& state, auto row) { return state.holds != Holds::Value && !column.is_null(row); });
        case Pick::Last:
            return take_where([&](auto&, auto row) { return !column.is_null(row); });
        case Pick::FirstOrNull:
            take_where([&](auto& state, auto) { return state.holds == Holds::Nothing; });
            while (settled_ < group_count && states[settled_].holds != Holds::Nothing) {
                ++settled_;
            }
            return;
        case Pick::LastOrNull:
            return take_where(
                [&](auto&, auto row) { return row + 1 == values.size() || groups[row + 1] != groups[row]; });
        case Pick::Least:
            return take_where([&](auto& state, auto row) { return !column.is_null(row) && is_beyond(state, row, -1); });
        case Pick::LeastOrNull:
            return take_where([&](auto& state, auto row) { return column.is_null(row) || is_beyond(state, row, -1); });
        case Pick::Greatest:
            return take_where([&](auto& state, auto row) { return !column.is_null(row) && is_beyond(state, row, 1); });
        }
    }

    void finish(std::size_t first, std::size_t count, ColumnBuilder& results) override {
        for (const Picked<T>& state : this->states(first, count)) {
            state.holds == Holds::Value ? results.append(holder_.get(state.value)) : results.append_null();
        }
    }

    void clear() override {
        Base::clear();
        holder_.clear();
        settled_ = 0;
    }
    std::size_t bytes() const override { return Base::bytes() + holder_.bytes(); }

private:
    Pick pick_;
    ValueOrder order_;
    Holder<T> holder_;
    std::size_t settled_ = 0; ///< no later row can change the groups before this one
};

class Counter final : public StateAccumulator<std::int64_t> {
public:
    explicit Counter(bool counts_nulls) : counts_nulls_(counts_nulls) {}

    void add(const Column& values, const RowList& groups, std::size_t group_count) override {
        std::int64_t* const counts = states_for(group_count);
        const auto nulls = counts_nulls_ ? std::span<const Flag>() : values.null_flags();
        for (std::size_t row = 0; row < groups.size(); ++row) {
            counts[groups[row]] += int(nulls.empty() || !nulls[row]);
        }
    }

    void finish(std::size_t first, std::size_t count, ColumnBuilder& results) override {
        for (const std::int64_t counted : states(first, count)) {
            results.append(counted);
        }
    }

private:
    bool counts_nulls_;
};

template <class T> class Totals final : public StateAccumulator<Total<T>> {
public:
    explicit Totals(bool average) : average_(average) {}

    void add(const Column& values, const RowList& groups, std::size_t group_count) override {
        this->template update<T>(values, groups, group_count,
                                 [](Total<T>& total, const T& value) { total.add(value); });
    }

    void finish(std::size_t first, std::size_t count, ColumnBuilder& results) override {
        for (const Total<T>& total : this->states(first, count)) {
            total.empty() ? results.append_null() : results.append(average_ ? total.average() : total.sum());
        }
    }

private:
    bool average_;
};

/// Welford's method.
struct Spread {
    double count = 0;
    double mean = 0;
    double squares = 0;
};

class Deviation final : public StateAccumulator<Spread> {
public:
    explicit Deviation(bool of_sample) : of_sample_(of_sample) {}

    void add(const Column& values, const RowList& groups, std::size_t group_count) override {
        update<double>(values, groups, group_count, [](Spread& spread, double value) {
            const double distance = value - spread.mean;
            spread.mean += distance / ++spread.count;
            spread.squares += distance * (value - spread.mean);
        });
    }

    void finish(std::size_t first, std::size_t count, ColumnBuilder& results) override {
        for (const Spread& spread : states(first, count)) {
            spread.count == 0 ? results.append_null()
                              : results.append(std::sqrt(spread.squares / (spread.count - int(of_sample_))));
        }
    }

private:
    bool of_sample_;
};

} // namespace

AccumulatorPointer make_picker(Pick pick, Type type, const ValueOrder& order) {
    return with_storage(type, [&]<class T>(std::type_identity<T>) -> AccumulatorPointer {
        return std::make_unique<Picker<T>>(pick, order);
    });
}

AccumulatorPointer make_counter(bool counts_nulls) {
    return std::make_unique<Counter>(counts_nulls);
}

AccumulatorPointer make_total(Type type, bool average) {
    return with_numeric_storage(type, [&]<class T>(std::type_identity<T>) -> AccumulatorPointer {
        return std::make_unique<Totals<T>>(average);
    });
}

AccumulatorPointer make_deviation(bool of_sample) {
    return std::make_unique<Deviation>(of_sample);
}

} // namespace lather
