#include "engine/value/decimal.hpp"

#include "engine/base/error.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/decimal_wide.hpp"

#include <fmt/core.h>

#include <charconv>

namespace lather {
namespace {

constexpr int word_digits = 18;
constexpr Int128 largest_narrow = ((Int128{1} << 126) - 1) * 2 + 1;
/// Its negation does not fit, so it is kept wide.
constexpr Int128 lowest_narrow = -largest_narrow - 1;

[[noreturn]] void refuse_size() {
    throw ValueError(fmt::format("the result has more than {} digits, the limit of a BigNumber", decimal_digit_limit));
}

std::int32_t checked_scale(std::int64_t scale) {
    if (std::abs(scale) > decimal_digit_limit) {
        refuse_size();
    }
    return static_cast<std::int32_t>(scale);
}

Int128 magnitude(const Decimal& number) {
    return number.unscaled() < 0 ? -number.unscaled() : number.unscaled();
}

bool fits_word(Int128 digits) {
    return digits == static_cast<std::int64_t>(digits);
}

char* write_magnitude(char* out, Int128 number) {
    if (fits_word(number)) {
        return write_digits(out, static_cast<std::uint64_t>(number));
    }
    constexpr Int128 word = narrow_powers_of_ten[word_digits];
    return write_digits(write_magnitude(out, number / word), static_cast<std::uint64_t>(number % word), word_digits);
}

void append_with_point(std::string& text, std::string_view digits, int scale) {
    const std::int64_t whole = std::ssize(digits) - scale;
    if (scale <= 0) {
        text.append(digits).append(digits == "0" ? 0 : -scale, '0');
    } else if (whole <= 0) {
        text.append("0.").append(-whole, '0').append(digits);
    } else {
        text.append(digits.substr(0, whole)).append(1, '.').append(digits.substr(whole));
    }
}

template <class Integer> Integer read_all_digits(std::string_view whole, std::string_view fraction) {
    Integer digits = 0;
    for (const std::string_view part : {whole, fraction}) {
        for (std::size_t start = 0; start < part.size(); start += word_digits) {
            const std::string_view piece = part.substr(start, word_digits);
            std::uint64_t word = 0;
            read_digits(piece.begin(), piece.end(), word);
            digits *= powers_of_ten[piece.size()];
            digits += word;
        }
    }
    return digits;
}

/// The digits at the start of `text`, which loses them.
std::string_view take_digits(std::string_view& text, std::uint64_t& number) {
    const std::string_view digits(text.begin(), read_digits(text.begin(), text.end(), number));
    text.remove_prefix(digits.size());
    return digits;
}

bool take_minus(std::string_view& text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    return negative;
}

} // namespace

BigInteger big_power_of_ten(std::int64_t exponent) {
    if (exponent > 4 * decimal_digit_limit) {
        refuse_size();
    }
    return pow(BigInteger(10), static_cast<unsigned>(exponent));
}

BigInteger big_digits(const Decimal& number, std::int64_t scale) {
    return (number.wide() ? number.wide()->digits : BigInteger(number.unscaled())) *
           big_power_of_ten(scale - number.scale());
}

bool narrow_digits_at(const Decimal& number, std::int64_t scale, Int128& digits) {
    const std::int64_t zeros = scale - number.scale();
    digits = number.unscaled();
    return !number.wide() && (zeros == 0 || (zeros <= narrow_digits &&
                                             !__builtin_mul_overflow(digits, narrow_powers_of_ten[zeros], &digits)));
}

Decimal make_decimal(Int128 digits, std::int64_t scale) {
    return digits == lowest_narrow ? make_decimal(BigInteger(digits), scale) : Decimal(digits, checked_scale(scale));
}

Decimal make_decimal(BigInteger digits, std::int64_t scale) {
    const BigInteger size = abs(digits);
    if (size <= largest_narrow) {
        return Decimal(static_cast<Int128>(digits), checked_scale(scale));
    }
    if (msb(size) > 3 * decimal_digit_limit && size >= big_power_of_ten(decimal_digit_limit)) {
        refuse_size();
    }
    return {std::make_shared<Decimal::Wide>(Decimal::Wide{std::move(digits)}), checked_scale(scale)};
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
    const bool negative = take_minus(text);
    std::uint64_t word = 0;
    const std::string_view whole = take_digits(text, word);
    std::string_view fraction;
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        fraction = take_digits(text, word);
    }
    std::int64_t scale = std::ssize(fraction);
    if (text.starts_with('e') || text.starts_with('E')) {
        text.remove_prefix(1);
        const bool small = take_minus(text);
        std::uint64_t exponent = 0;
        const std::size_t size = take_digits(text, exponent).size();
        if (size == 0 || size > word_digits) {
            return std::nullopt;
        }
        scale += (small ? 1 : -1) * static_cast<std::int64_t>(exponent);
    }
    const std::size_t count = whole.size() + fraction.size();
    // The zero of "0.5" is no digit of the number.
    if (!text.empty() || count == 0 || count - (whole == "0" ? 1 : 0) > decimal_digit_limit ||
        std::abs(scale) > decimal_digit_limit) {
        return std::nullopt;
    }
    if (count > narrow_digits) {
        return make_decimal(read_all_digits<BigInteger>(whole, fraction) * (negative ? -1 : 1), scale);
    }
    const Int128 digits = count <= word_digits ? word : read_all_digits<Int128>(whole, fraction);
    return Decimal(negative ? -digits : digits, static_cast<std::int32_t>(scale));
}

Decimal Decimal::from_double(double number) {
    if (!std::isfinite(number)) {
        throw ValueError(fmt::format("{} has no decimal value", std::isnan(number) ? "NaN" : "an infinite Number"));
    }
    constexpr int usual_scale = 6;
    if (std::uint64_t digits = 0; has_short_digits(std::abs(number), usual_scale, digits)) {
        int scale = usual_scale;
        for (; scale > 0 && digits % 10 == 0; --scale) {
            digits /= 10;
        }
        return Decimal(number < 0 ? -Int128(digits) : Int128(digits), scale);
    }
    std::array<char, 32> text;
    const char* const end = std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr;
    return parse({text.begin(), end}).value_or(Decimal());
}

std::string Decimal::to_string() const {
    std::string text;
    append_to(text);
    return text;
}

void Decimal::append_to(std::string& text) const {
    if (sign() < 0) {
        text += '-';
    }
    if (wide_) {
        append_with_point(text, abs(wide_->digits).str(), scale_);
    } else {
        std::array<char, narrow_digits + 1 + write_slack> digits;
        append_with_point(text, {digits.data(), write_magnitude(digits.data(), magnitude(*this))}, scale_);
    }
}

double Decimal::to_double() const {
    if (!wide_ && magnitude(*this) < narrow_powers_of_ten[double_digits] && scale_ >= 0 &&
        scale_ < std::ssize(double_powers_of_ten)) {
        return static_cast<double>(static_cast<std::int64_t>(unscaled_)) / double_powers_of_ten[scale_];
    }
    const std::string text = to_string();
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
        return sign() * (precision() > scale_ ? HUGE_VAL : 0.0);
    }
    return number;
}

int Decimal::precision() const {
    if (wide_) {
        return static_cast<int>(abs(wide_->digits).str().size());
    }
    if (fits_word(unscaled_)) {
        return count_digits(magnitude_of(static_cast<std::int64_t>(unscaled_)));
    }
    return static_cast<int>(std::ranges::upper_bound(narrow_powers_of_ten, magnitude(*this)) -
                            narrow_powers_of_ten.begin());
}

int Decimal::sign() const {
    return wide_ ? wide_->digits.sign() : (unscaled_ > 0 ? 1 : 0) - (unscaled_ < 0 ? 1 : 0);
}

Decimal Decimal::normalised() const {
    if (sign() == 0) {
        return {};
    }
    const auto stripped = [this]<class Integer>(Integer digits) {
        std::int64_t scale = scale_;
        for (; scale > -decimal_digit_limit && digits % 10 == 0; --scale) {
            digits /= 10;
        }
        return make_decimal(std::conditional_t<std::is_class_v<Integer>, BigInteger, Int128>(digits), scale);
    };
    if (wide_) {
        return stripped(wide_->digits);
    }
    return fits_word(unscaled_) ? stripped(static_cast<std::int64_t>(unscaled_)) : stripped(unscaled_);
}

Decimal Decimal::operator-() const {
    return wide_ ? make_decimal(-wide_->digits, scale_) : Decimal(-unscaled_, scale_);
}

Decimal operator+(const Decimal& left, const Decimal& right) {
    const int scale = std::max(left.scale_, right.scale_);
    Int128 first = 0;
    Int128 second = 0;
    if (narrow_digits_at(left, scale, first) && narrow_digits_at(right, scale, second) &&
        !__builtin_add_overflow(first, second, &first)) {
        return make_decimal(first, scale);
    }
    return make_decimal(big_digits(left, scale) + big_digits(right, scale), scale);
}

Decimal operator-(const Decimal& left, const Decimal& right) {
    return left + -right;
}

Decimal operator*(const Decimal& left, const Decimal& right) {
    const std::int64_t scale = std::int64_t{left.scale_} + right.scale_;
    Int128 product = 0;
    if (!left.wide_ && !right.wide_ && !__builtin_mul_overflow(left.unscaled_, right.unscaled_, &product)) {
        return make_decimal(product, scale);
    }
    return make_decimal(big_digits(left, left.scale_) * big_digits(right, right.scale_), scale);
}

std::strong_ordering operator<=>(const Decimal& left, const Decimal& right) {
    const int scale = std::max(left.scale_, right.scale_);
    Int128 first = 0;
    Int128 second = 0;
    if (narrow_digits_at(left, scale, first) && narrow_digits_at(right, scale, second)) {
        return first <=> second;
    }
    return big_digits(left, scale).compare(big_digits(right, scale)) <=> 0;
}

} // namespace lather
