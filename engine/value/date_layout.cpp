#include "engine/value/date_layout.hpp"

#include <algorithm>

namespace lather {

DateLayout::DateLayout(const DatePattern& pattern) : zone_(pattern.zone), has_time_(pattern.has_any("Hms")) {
    std::size_t size = 0;
    for (const DatePattern::Part& part : pattern.parts) {
        const std::string text = part.letter == 0 ? part.text : std::string(part.count, '0');
        if (size + text.size() > longest || std::ranges::any_of(part.text, is_digit)) {
            return;
        }
        if (part.letter != 0) {
            std::uint8_t* const place = place_of(part);
            // A long fraction is written in whole words, so nothing may follow it.
            if (!place || *place != absent ||
                (part.letter == DatePattern::fraction_letter && &part != &pattern.parts.back())) {
                return;
            }
            *place = static_cast<std::uint8_t>(size);
            fraction_size_ = place == &places_.fraction ? part.count : fraction_size_;
        }
        std::ranges::copy(text, text_.begin() + size);
        std::fill_n(headroom_.begin() + size, text.size(), static_cast<char>(0x80 - (part.letter == 0 ? 1 : 10)));
        size += text.size();
    }
    size_ = size;
    readable_ = size >= 8 && places_.year != absent && places_.month != absent;
}

std::uint8_t* DateLayout::place_of(const DatePattern::Part& part) {
    const auto sized = [&](int count, std::uint8_t& place) { return part.count == count ? &place : nullptr; };
    switch (part.letter) {
    case 'y':
        return sized(4, places_.year);
    case 'M':
        return sized(2, places_.month);
    case 'd':
        return sized(2, places_.day);
    case 'H':
        return sized(2, places_.hour);
    case 'm':
        return sized(2, places_.minute);
    case 's':
        return sized(2, places_.second);
    case 'S':
        return sized(3, places_.fraction);
    case DatePattern::fraction_letter:
        return sized(std::min(part.count, DatePattern::fraction_digits), places_.fraction);
    default:
        return nullptr;
    }
}

} // namespace lather
