#include "engine/value/number_writer.hpp"

#include "engine/value/civil.hpp"

namespace lather {
namespace {

/// The digits of a number, with no zeros at either end, and where its point is among them.
struct Digits {
    std::string_view significant;
    int point = 0;

    int size() const { return static_cast<int>(significant.size()); }
    char operator[](int place) const { return place >= 0 && place < size() ? significant[place] : '0'; }
};

void append_fraction(std::string& text, const NumberPattern& pattern, Digits digits, int count) {
    if (count > 0 || pattern.always_point) {
        text += pattern.point;
    }
    for (int place = 0; place < count; ++place) {
        text += digits[digits.point + place];
    }
}

void append_plain(std::string& text, const NumberPattern& pattern, Digits digits) {
    const int fraction = std::max(pattern.least_fraction, digits.size() - digits.point);
    for (int left = std::max({pattern.least_whole, digits.point, fraction == 0 ? 1 : 0}); left > 0; --left) {
        text += digits[digits.point - left];
        if (pattern.group_size > 0 && left > 1 && (left - 1) % pattern.group_size == 0) {
            text += pattern.group;
        }
    }
    append_fraction(text, pattern, digits, fraction);
}

void append_scientific(std::string& text, const NumberPattern& pattern, Digits digits) {
    // In engineering notation, such as ##0.#E0, the exponent is a multiple of the whole places.
    const bool engineering = pattern.whole_places > std::max(1, pattern.least_whole);
    int whole = pattern.least_whole;
    if (engineering) {
        whole = digits.size() == 0 ? 1 : static_cast<int>(floor_modulo(digits.point - 1, pattern.whole_places)) + 1;
    }
    const int exponent = digits.size() == 0 ? 0 : digits.point - whole;
    digits.point = whole;
    for (int place = 0; place < whole; ++place) {
        text += digits[place];
    }
    append_fraction(text, pattern, digits,
                    std::max(digits.size(), pattern.least_whole + pattern.least_fraction) - whole);
    const std::string power = std::to_string(std::abs(exponent));
    text.append(exponent < 0 ? "E-" : "E")
        .append(std::max<std::ptrdiff_t>(0, pattern.least_exponent - std::ssize(power)), '0')
        .append(power);
}

bool is_tie(const Decimal& shortest, int scale) {
    return shortest.scale() == scale + 1 && shortest.unscaled() % 10 == 5;
}

/// Java's digits are the shortest, save where those lie midway between two doubles, as 1e23 does.
Decimal java_digits(double magnitude) {
    Decimal digits = Decimal::from_double(magnitude).normalised();
    if (magnitude >= 0x1p63 && magnitude < std::numeric_limits<double>::max()) {
        const Decimal exact = exact_decimal(magnitude);
        const auto is_midway = [&](double towards) {
            return digits + digits == exact + exact_decimal(std::nextafter(magnitude, towards));
        };
        for (int precision = digits.precision() + 1; is_midway(0) || is_midway(HUGE_VAL); ++precision) {
            const Decimal longer = rounded_to_precision(exact, precision, Rounding::HalfEven);
            digits = longer.to_double() == magnitude ? longer : digits;
        }
    }
    return digits;
}

} // namespace

NumberWriter::NumberWriter(NumberPattern pattern) : pattern_(std::move(pattern)) {
    quick_ = pattern_.shift == 0 && pattern_.least_exponent == 0 && pattern_.point.size() == 1 &&
             (pattern_.group_size == 0 || (pattern_.group_size == 3 && pattern_.group.size() == 1)) &&
             pattern_.least_whole <= std::ssize(powers_of_ten) && pattern_.least_fraction <= most_fraction_digits;
    const auto shorten = [this](const std::string& affix) {
        ShortText text;
        text.size = affix.copy(text.bytes.data(), text.bytes.size());
        quick_ &= text.size == affix.size();
        return text;
    };
    prefixes_ = {shorten(pattern_.positive.prefix), shorten(pattern_.negative.prefix)};
    suffixes_ = {shorten(pattern_.positive.suffix), shorten(pattern_.negative.suffix)};
    digits_only_ = quick_ && pattern_.has_plain_signs() && pattern_.least_whole <= 1 && pattern_.group_size == 0 &&
                   pattern_.least_fraction == 0 && !pattern_.always_point;
}

char* NumberWriter::write_long_digits(char* out, double number) const {
    const Decimal shortest = Decimal::from_double(std::abs(number));
    const int scale = std::min(shortest.scale(), pattern_.most_fraction);
    return is_tie(shortest, scale) ? nullptr
                                   : write_decimal(out, number < 0, rescaled(shortest, scale, Rounding::HalfEven));
}

void NumberWriter::append(std::string& text, double number) const {
    const double magnitude = std::abs(number) * double_powers_of_ten[pattern_.shift];
    if (std::isnan(magnitude)) {
        text += "\uFFFD";
    } else if (std::isinf(magnitude)) {
        const NumberPattern::Affixes& affixes = number < 0 ? pattern_.negative : pattern_.positive;
        text += affixes.prefix + "∞" + affixes.suffix;
    } else {
        // Java rounds the shortest digits, and lets the binary value settle a tie among them.
        const Decimal shortest = java_digits(magnitude);
        const bool tie = is_tie(shortest, scale_for(shortest));
        append_rounded(text, std::signbit(number), tie ? exact_decimal(magnitude) : shortest);
    }
}

void NumberWriter::append(std::string& text, const Decimal& number) const {
    append_rounded(text, number.sign() < 0, absolute(number) * Decimal(1, -pattern_.shift));
}

int NumberWriter::scale_for(const Decimal& magnitude) const {
    if (pattern_.least_exponent == 0) {
        return pattern_.most_fraction;
    }
    return magnitude.scale() - magnitude.precision() + pattern_.whole_places + pattern_.most_fraction;
}

void NumberWriter::append_rounded(std::string& text, bool negative, const Decimal& magnitude) const {
    const Decimal rounded = rescaled(magnitude, std::min(magnitude.scale(), scale_for(magnitude)), Rounding::HalfEven);
    thread_local std::string unscaled;
    unscaled.clear();
    (rounded * Decimal(1, -rounded.scale())).append_to(unscaled);
    const Digits digits{std::string_view(unscaled).substr(0, unscaled.find_last_not_of('0') + 1),
                        rounded.sign() == 0 ? 0 : static_cast<int>(unscaled.size()) - rounded.scale()};

    const NumberPattern::Affixes& affixes = negative ? pattern_.negative : pattern_.positive;
    text += affixes.prefix;
    if (pattern_.least_exponent == 0) {
        append_plain(text, pattern_, digits);
    } else {
        append_scientific(text, pattern_, digits);
    }
    text += affixes.suffix;
}

} // namespace lather
