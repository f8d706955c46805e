#pragma once

#include "engine/value/conventions.hpp"
#include "engine/value/date_names.hpp"
#include "engine/value/field.hpp"

namespace lather {

/// What a mask of Java's SimpleDateFormat says, with the field's locale and zone.
struct DatePattern {
    /// A run of one letter, or literal text.
    struct Part {
        char letter = 0;
        int count = 0;
        std::string text;
    };

    /// In a Timestamp's mask, four or more S are a fraction of the second and no count of milliseconds.
    static constexpr char fraction_letter = 'f';
    static constexpr int fraction_digits = 9;

    /// `type` is Date or Timestamp. Throws Error for a malformed mask or an unknown zone.
    DatePattern(std::string_view mask, Type type, const Format& format, const Conventions& conventions);

    bool has_any(std::string_view letters) const;
    /// The words that a part stands for, or null if it is a number, a zone or literal.
    const DateNames::Words* words_of(const Part& part) const;
    /// The number that a letter shows, or which of its words, counted from 1.
    int value_of(char letter, const LocalTime& time) const;

    std::string mask;
    Type type;
    Zone zone;
    bool lenient;
    std::vector<Part> parts;
    DateNames names;
    std::vector<ZoneName> own_zone_names; ///< only if the mask has a zone
};

} // namespace lather
