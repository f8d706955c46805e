#pragma once

#include "engine/base/error.hpp"
#include "engine/value/decimal_math.hpp"

namespace lather {

/// The sum and count of some Integers, Numbers or BigNumbers.
template <class T> class Total {
public:
    void add(const T& value) {
        sum_ = count_++ == 0 ? value : sum_ + value; // a lone -0.0 stays so
    }

    bool empty() const { return count_ == 0; }

    T sum() const {
        if constexpr (std::is_same_v<T, std::int64_t>) {
            if (sum_ != static_cast<T>(sum_)) {
                throw ValueError("the sum " + Decimal(sum_).to_string() + " is too large for an Integer");
            }
        }
        return static_cast<T>(sum_);
    }

    T average() const {
        if constexpr (std::is_same_v<T, Decimal>) {
            constexpr int digits = 34; // Java's DECIMAL128
            const std::optional<Decimal> exact = divide_exactly(sum_, Decimal(count_));
            return exact ? *exact
                         : divide_to_precision(sum_, Decimal(count_), std::max(digits, sum_.precision()),
                                               Rounding::HalfEven);
        } else {
            return static_cast<T>(sum_ / count_);
        }
    }

private:
    std::conditional_t<std::is_same_v<T, std::int64_t>, Int128, T> sum_{};
    std::int64_t count_ = 0;
};

/// As with_storage, for a numeric type.
template <class Work> decltype(auto) with_numeric_storage(Type type, Work&& work) {
    return type == Type::Integer     ? work(std::type_identity<std::int64_t>())
           : type == Type::BigNumber ? work(std::type_identity<Decimal>())
                                     : work(std::type_identity<double>());
}

} // namespace lather
