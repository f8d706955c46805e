#pragma once

#include "engine/value/field.hpp"

namespace lather {

/// What a mask of Java's DecimalFormat says, with the field's symbols put in.
struct NumberPattern {
    /// The text around the digits.
    struct Affixes {
        std::string prefix;
        std::string suffix;

        bool operator==(const Affixes&) const = default;
    };

    /// Throws Error for a malformed mask.
    NumberPattern(std::string_view mask, const Format& symbols);

    /// Whether nothing but a leading minus stands beside the digits.
    bool has_plain_signs() const { return positive == Affixes{} && negative == Affixes{"-"}; }

    std::string mask;
    std::string point;
    std::string group;
    Affixes positive;
    Affixes negative;
    int shift = 0; ///< the power of ten that values are shown at: 2 for percent
    int least_whole = 0;
    int whole_places = 0; ///< optional ones included; only scientific notation heeds it
    int least_fraction = 0;
    int most_fraction = 0;
    int group_size = 0;       ///< 0 for no grouping
    int outer_group_size = 0; ///< 2 in India's #,##,##0, which Java reads but does not write
    int least_exponent = 0;   ///< 0 for plain notation
    bool always_point = false;
};

} // namespace lather
