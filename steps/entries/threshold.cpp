#include "steps/entries/threshold.hpp"

#include <charconv>

namespace lather {

void Threshold::describe(Spec& spec) {
    spec.choice("successnumbercondition", test,
                {{"equal", Test::Equal},
                 {"different", Test::Different},
                 {"smaller", Test::Below},
                 {"smallequal", Test::AtMost},
                 {"greater", Test::Above},
                 {"greaterequal", Test::AtLeast},
                 {"between", Test::Between},
                 {"inlist", Test::InList},
                 {"notinlist", Test::NotInList}},
                "How a number or a date is compared.");
    spec.expanded("comparevalue", value, "What to compare with. A list has commas between its values.");
    spec.expanded("minvalue", least, "The least value that is between.");
    spec.expanded("maxvalue", most, "The greatest value that is between.");
}

std::vector<std::string_view> Threshold::listed_values() const {
    std::vector<std::string_view> items = split(value, ',');
    while (items.size() > 1 && items.back().empty()) {
        items.pop_back();
    }
    std::ranges::transform(items, items.begin(), trimmed);
    return items;
}

long double read_plain_number(std::string_view text) {
    std::string_view digits = trimmed(text);
    digits.remove_prefix(digits.starts_with('+') ? 1 : 0);
    long double number = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (failure != std::errc() || end != digits.data() + digits.size()) {
        throw Error(in_quotes(text) + " is not a number such as -1234.5");
    }
    return number;
}

} // namespace lather
