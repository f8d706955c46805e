// The words in dates, as Java 8 has them. They are looked up once, when a mask is compiled.
#pragma once

#include "engine/value/calendar.hpp"

#include <span>
#include <vector>

namespace lather {

struct DateNames {
    /// Full and short spellings of the same things.
    struct Words {
        std::vector<std::string> full;
        std::vector<std::string> brief;
    };

    /// For a locale such as "de_DE" or "pt-BR".
    static DateNames of(std::string_view locale);

    Words months;
    Words weekdays; ///< from Monday
    Words day_halves;
    Words eras;
    WeekRule weeks;
};

struct ZoneName {
    std::string full;
    std::string brief;
    int offset = 0;
};

/// The zone's names in standard time and in daylight-saving time. A name that it lacks is empty.
std::vector<ZoneName> zone_names(const Zone& zone, std::string_view locale);
/// The English names of the zones that dates often mention.
std::span<const ZoneName> well_known_zone_names();

} // namespace lather
