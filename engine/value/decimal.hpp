#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace lather {

__extension__ using Int128 = __int128;

/// An exact decimal of any size, as Java's BigDecimal: unscaled digits times ten to the minus scale.
/// Up to 38 digits need no allocation. Division and rounding are in decimal_math.hpp.
class Decimal {
public:
    /// The unscaled digits, when they do not fit 128 bits.
    struct Wide;

    Decimal() = default;
    explicit Decimal(Int128 unscaled, std::int32_t scale = 0) : unscaled_(unscaled), scale_(scale) {}
    Decimal(std::shared_ptr<const Wide> unscaled, std::int32_t scale) : wide_(std::move(unscaled)), scale_(scale) {}

    /// Plain or scientific notation ("-12.50", "1e3"), keeping the scale as written.
    static std::optional<Decimal> parse(std::string_view text);
    /// The shortest decimal that reads back as `number`. Throws ValueError for NaN and infinities.
    static Decimal from_double(double number);

    /// Plain notation, with all of the scale's digits.
    std::string to_string() const;
    void append_to(std::string& text) const;
    double to_double() const;

    std::int32_t scale() const { return scale_; }
    /// The number of unscaled digits; 1 for zero.
    int precision() const;
    int sign() const;
    /// The same value with no trailing zeros, so equal values have the same digits and scale.
    Decimal normalised() const;

    /// Null unless the digits overflow; then unscaled() has no meaning.
    const Wide* wide() const { return wide_.get(); }
    Int128 unscaled() const { return unscaled_; }

    Decimal operator-() const;
    friend Decimal operator+(const Decimal& left, const Decimal& right);
    friend Decimal operator-(const Decimal& left, const Decimal& right);
    friend Decimal operator*(const Decimal& left, const Decimal& right);
    /// By value: 1.50 equals 1.5.
    friend std::strong_ordering operator<=>(const Decimal& left, const Decimal& right);
    friend bool operator==(const Decimal& left, const Decimal& right) { return left <=> right == 0; }

private:
    Int128 unscaled_ = 0;
    std::shared_ptr<const Wide> wide_;
    std::int32_t scale_ = 0;
};

} // namespace lather
