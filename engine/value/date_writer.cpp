#include "engine/value/date_writer.hpp"

#include "engine/value/reform.hpp"

namespace lather {
namespace {

void append_padded(std::string& text, int number, int least_digits) {
    std::array<char, 10 + write_slack> digits;
    const std::ptrdiff_t size = write_digits(digits.data(), magnitude_of(number)) - digits.data();
    if (number < 0) {
        text += '-';
    }
    for (std::ptrdiff_t count = size; count < least_digits; ++count) {
        text += '0';
    }
    text.append(digits.data(), size);
}

/// Like X, XX or XXX.
void append_offset(std::string& text, int offset, int style) {
    const int minutes = std::abs(offset) / 60;
    text += offset < 0 ? '-' : '+';
    append_padded(text, minutes / 60, 2);
    if (style > 1) {
        text += style > 2 ? ":" : "";
        append_padded(text, minutes % 60, 2);
    }
}

} // namespace

void DateWriter::append(std::string& text, Instant instant) const {
    LocalTime time = zoneless_ ? local_time(instant, pattern_.zone.offset_at(instant) - instant.skipped)
                               : local_time(instant, pattern_.zone);
    if (zoneless_ && reform::was_skipped(instant)) {
        time.clock = pattern_.zone.to_civil(instant);
    }
    for (const DatePattern::Part& part : pattern_.parts) {
        if (part.letter == 0) {
            text += part.text;
        } else if (part.letter == 'z' || part.letter == 'Z' || part.letter == 'X') {
            append_zone(text, part, time);
        } else if (const auto* words = pattern_.words_of(part)) {
            text += (part.count > 3 ? words->full : words->brief)[pattern_.value_of(part.letter, time) - 1];
        } else if (part.letter == DatePattern::fraction_letter) {
            append_padded(text, time.clock.nanos, DatePattern::fraction_digits);
            text.resize(text.size() - DatePattern::fraction_digits + part.count, '0');
        } else {
            const int value = pattern_.value_of(part.letter, time);
            const bool short_year = (part.letter == 'y' || part.letter == 'Y') && part.count == 2;
            append_padded(text, short_year ? value % 100 : value, part.count);
        }
    }
}

void DateWriter::append_zone(std::string& text, const DatePattern::Part& part, const LocalTime& time) const {
    if (part.letter == 'Z') {
        append_offset(text, time.offset, 2);
    } else if (part.letter == 'X' && time.offset == 0) {
        text += 'Z';
    } else if (part.letter == 'X') {
        append_offset(text, time.offset, part.count);
    } else {
        const ZoneName& names = pattern_.own_zone_names[time.daylight ? 1 : 0];
        const std::string& name = part.count > 3 ? names.full : names.brief;
        text += name.empty() ? "GMT" : name;
        if (name.empty()) {
            append_offset(text, time.offset, 3);
        }
    }
}

} // namespace lather
