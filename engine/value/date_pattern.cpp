#include "engine/value/date_pattern.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

using Part = DatePattern::Part;

bool is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

Part letter_part(char letter, int count, Type type) {
    if (std::string_view("GyYMLwWDdFEuaHkKhmsSzZX").find(letter) == std::string_view::npos) {
        throw Error(fmt::format("the letter {0} has no meaning; put it in quotes, as '{0}', if it is text", letter));
    }
    if (letter == 'X' && count > 3) {
        throw Error("an offset is X, XX or XXX");
    }
    if (letter == 'S' && count > 3 && type == Type::Timestamp) {
        return {DatePattern::fraction_letter, count};
    }
    return {letter == 'L' ? 'M' : letter, count};
}

std::vector<Part> split_mask(std::string_view mask, Type type) {
    std::vector<Part> parts;
    bool quoted = false;
    while (!mask.empty()) {
        const char first = mask.front();
        std::size_t size = 1;
        if (!quoted && is_letter(first)) {
            size = std::min(mask.find_first_not_of(first), mask.size());
            parts.push_back(letter_part(first, static_cast<int>(size), type));
        } else if (first == '\'' && !mask.starts_with("''")) {
            quoted = !quoted;
        } else {
            if (parts.empty() || parts.back().letter != 0) {
                parts.emplace_back();
            }
            parts.back().text += first;
            size = first == '\'' ? 2 : 1;
        }
        mask.remove_prefix(size);
    }
    if (quoted) {
        throw Error("a quote is not closed");
    }
    return parts;
}

} // namespace

DatePattern::DatePattern(std::string_view mask, Type type, const Format& format, const Conventions& conventions)
    : mask(mask), type(type), zone(format.zone.empty() ? conventions.zone : Zone::named(format.zone)),
      lenient(format.lenient_date),
      parts(within("malformed date mask " + in_quotes(mask), [&] { return split_mask(mask, type); })) {
    const std::string& locale = format.locale.empty() ? conventions.locale : format.locale;
    const bool has_words = std::ranges::any_of(parts, [this](const Part& part) { return words_of(part); });
    if (has_words || has_any("YwW")) {
        names = DateNames::of(locale);
    }
    if (has_any("zZ")) {
        own_zone_names = zone_names(zone, locale);
    }
}

bool DatePattern::has_any(std::string_view letters) const {
    return std::ranges::any_of(parts, [&](const Part& part) { return letters.find(part.letter) != letters.npos; });
}

const DateNames::Words* DatePattern::words_of(const Part& part) const {
    switch (part.letter) {
    case 'M':
        return part.count >= 3 ? &names.months : nullptr;
    case 'E':
        return &names.weekdays;
    case 'a':
        return &names.day_halves;
    case 'G':
        return &names.eras;
    default:
        return nullptr;
    }
}

int DatePattern::value_of(char letter, const LocalTime& time) const {
    const CivilTime& clock = time.clock;
    switch (letter) {
    case 'G':
        return clock.year > 0 ? 2 : 1;
    case 'y':
        return clock.year > 0 ? clock.year : 1 - clock.year;
    case 'Y':
        return week_of_year(time, names.weeks).year;
    case 'M':
        return clock.month;
    case 'w':
        return week_of_year(time, names.weeks).week;
    case 'W':
        return week_of_month(time, names.weeks);
    case 'D':
        return day_of_year(time);
    case 'd':
        return clock.day;
    case 'F':
        return (clock.day + 6) / 7;
    case 'E':
    case 'u':
        return weekday_of(time.day);
    case 'a':
        return clock.hour / 12 + 1;
    case 'H':
        return clock.hour;
    case 'k':
        return (clock.hour + 23) % 24 + 1;
    case 'K':
        return clock.hour % 12;
    case 'h':
        return (clock.hour + 11) % 12 + 1;
    case 'm':
        return clock.minute;
    case 's':
        return clock.second;
    case 'S':
        return clock.nanos / nanos_per_milli;
    default:
        return clock.nanos;
    }
}

} // namespace lather
