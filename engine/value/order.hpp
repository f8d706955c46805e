// Kettle's order of values. A null comes before every value, and equals another null.
#pragma once

#include "engine/value/conventions.hpp"
#include "engine/value/decimal.hpp"
#include "engine/value/field.hpp"

#include <bit>
#include <limits>

namespace lather {

// The rank of a value is a number that has its order, and that only equal values share.

constexpr std::uint64_t rank_of(std::int64_t value) {
    return static_cast<std::uint64_t>(value) ^ (std::uint64_t{1} << 63);
}

/// As Java's Double.compare: -0.0 comes before 0.0, and NaN comes last and equals itself.
constexpr std::uint64_t rank_of(double value) {
    const auto bits = std::bit_cast<std::int64_t>(value != value ? std::numeric_limits<double>::quiet_NaN() : value);
    return bits < 0 ? ~static_cast<std::uint64_t>(bits) : rank_of(bits);
}

/// As Java's String.compareTo, which counts in UTF-16: an emoji comes before U+E000. Below, at or above 0.
int compare_text(std::string_view left, std::string_view right);
/// As Java's String.compareToIgnoreCase.
int compare_text_ignoring_case(std::string_view left, std::string_view right);

/// The ascending order of one field's values, none of them null. Cheap to copy, and safe on any thread.
class ValueOrder {
public:
    /// It follows the field's letter case and collator, but not its direction.
    ValueOrder(const Field& field, const Conventions& conventions);

    /// Whether this is text in which the empty one stands for null, as null is stored. Then null flags do not matter.
    bool empty_is_null() const { return empty_is_null_; }
    /// Whether texts are equal only when their bytes are.
    bool exact() const { return rule_ == Rule::Exact; }

    // Below, at or above 0, for each storage type.

    int operator()(std::int64_t left, std::int64_t right) const { return three_way(left, right); }
    int operator()(double left, double right) const { return three_way(rank_of(left), rank_of(right)); }
    int operator()(Flag left, Flag right) const { return left - right; }
    int operator()(Instant left, Instant right) const { return three_way(left, right); }
    int operator()(const Decimal& left, const Decimal& right) const { return three_way(left, right); }
    int operator()(std::string_view left, std::string_view right) const;

    // A value's key is bytes that memcmp puts in the value's order. None is the beginning of another.

    void append_key(std::string& key, std::string_view text) const;
    static void append_key(std::string& key, const Decimal& number);

    /// Writes up to `text.size() * most_growth + 1` bytes, and gives their end.
    using KeyWriter = char* (*)(char* key, std::string_view text);
    static constexpr std::size_t most_growth = 3;
    /// The fast way to the keys of text, or null if there is only append_key.
    KeyWriter key_writer() const;

private:
    enum class Rule : std::uint8_t { Exact, IgnoreCase, Collated, Binary, Address };
    class Collator;

    template <class T> static int three_way(const T& left, const T& right) {
        const auto order = left <=> right;
        return int(order > 0) - int(order < 0);
    }

    Rule rule_ = Rule::Exact;
    bool empty_is_null_;
    std::shared_ptr<const Collator> collator_;
};

} // namespace lather
