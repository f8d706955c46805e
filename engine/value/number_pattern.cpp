#include "engine/value/number_pattern.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/strings.hpp"

#include <algorithm>

namespace lather {
namespace {

/// One side of a mask's semicolon.
struct Subpattern {
    NumberPattern::Affixes affixes;
    std::string places; ///< of # 0 , and .
    int exponent_digits = 0;
    int shift = 0;
};

bool take(std::string_view& text, std::string_view start) {
    const bool found = text.starts_with(start);
    text.remove_prefix(found ? start.size() : 0);
    return found;
}

void take_exponent(std::string_view& mask, Subpattern& part) {
    if (part.exponent_digits > 0) {
        throw Error("it has two exponents");
    }
    while (take(mask, "0")) {
        ++part.exponent_digits;
    }
    if (part.exponent_digits == 0) {
        throw Error("an E needs a 0 after it");
    }
}

/// Takes what comes before the first bare semicolon, and that too.
Subpattern take_subpattern(std::string_view& mask, std::string_view currency) {
    Subpattern part;
    bool quoted = false;
    while (!mask.empty() && (quoted || !take(mask, ";"))) {
        std::string& affix = part.places.empty() ? part.affixes.prefix : part.affixes.suffix;
        if (take(mask, "''")) {
            affix += '\'';
        } else if (take(mask, "'")) {
            quoted = !quoted;
        } else if (!quoted && std::string_view("#0,.").find(mask.front()) != std::string_view::npos) {
            append_character(part.places, take_character(mask));
            if (take(mask, "E")) {
                take_exponent(mask, part);
            }
        } else if (!quoted && take(mask, "¤")) {
            affix += take(mask, "¤") ? "USD" : currency;
        } else {
            const char32_t character = take_character(mask);
            append_character(affix, character);
            if (!quoted && (character == '%' || character == U'‰') &&
                std::exchange(part.shift, character == '%' ? 2 : 3) != 0) {
                throw Error("it has two percent or per mille signs");
            }
        }
    }
    if (quoted) {
        throw Error("a quote is not closed");
    }
    return part;
}

int count(std::string_view text, char wanted) {
    return static_cast<int>(std::ranges::count(text, wanted));
}

void read_grouping(std::string_view whole, NumberPattern& pattern) {
    const std::vector<std::string_view> groups = split(whole, ',');
    if (groups.size() > 1) {
        pattern.group_size = static_cast<int>(groups.back().size());
        pattern.outer_group_size = groups.size() > 2 ? static_cast<int>(groups.end()[-2].size()) : pattern.group_size;
        if (pattern.group_size == 0) {
            throw Error("a comma needs digits after it");
        }
    }
}

void read_places(std::string places, NumberPattern& pattern) {
    if (count(places, '.') > 1) {
        throw Error("it has two points");
    }
    if (places.find(',', places.find('.')) != std::string::npos) {
        throw Error("a comma follows the point. A mask always has a point for decimals and commas for groups, "
                    "whatever the field's own symbols are");
    }
    read_grouping(std::string_view(places).substr(0, places.find('.')), pattern);
    std::erase(places, ',');
    const std::size_t point = places.find('.');
    // With no zero at all, Java takes the # next to the point for one.
    if (point != std::string::npos && places.size() > 1 && count(places, '0') == 0) {
        places[point == 0 ? 1 : point - 1] = '0';
    }
    const std::string whole = places.substr(0, point);
    const std::string fraction = point == std::string::npos ? "" : places.substr(point + 1);
    if (whole.find("0#") != std::string::npos || fraction.find("#0") != std::string::npos) {
        throw Error("a # stands between a 0 and the point");
    }
    pattern.whole_places = static_cast<int>(whole.size());
    pattern.least_whole = count(whole, '0');
    pattern.most_fraction = static_cast<int>(fraction.size());
    pattern.least_fraction = count(fraction, '0');
    pattern.always_point = point != std::string::npos && (whole.empty() || fraction.empty());
}

/// As in Kettle, only the first character of a symbol counts.
std::string first_character(std::string_view symbol, char usual) {
    std::string character;
    append_character(character, symbol.empty() ? usual : take_character(symbol));
    return character;
}

} // namespace

NumberPattern::NumberPattern(std::string_view mask, const Format& symbols)
    : mask(mask), point(first_character(symbols.decimal, '.')), group(first_character(symbols.group, ',')) {
    within("malformed number mask " + in_quotes(mask), [&] {
        const std::string currency = symbols.currency.empty() ? "$" : symbols.currency;
        const Subpattern first = take_subpattern(mask, currency);
        const bool has_negative = !mask.empty();
        const Subpattern second = take_subpattern(mask, currency);
        if (!mask.empty() || (has_negative && first.places.empty())) {
            throw Error("a semicolon is out of place");
        }
        read_places(first.places, *this);
        shift = first.shift;
        least_exponent = first.exponent_digits;
        positive = first.affixes;
        negative = has_negative && second.affixes != positive ? second.affixes
                                                              : Affixes{"-" + positive.prefix, positive.suffix};
    });
}

} // namespace lather
