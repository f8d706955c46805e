#pragma once

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/step/spec.hpp"

#include <algorithm>

namespace lather {

/// What an entry compares a number or a date with.
struct Threshold {
    enum class Test { Equal, Different, Below, AtMost, Above, AtLeast, Between, InList, NotInList };

    Test test = Test::Equal;
    std::string value;
    std::string least;
    std::string most;

    void describe(Spec& spec);

    /// `read` turns a text into what `actual` is.
    template <class Ordered, class Read> bool is_met_by(const Ordered& actual, Read read) const {
        switch (test) {
        case Test::Equal:
            return actual == read(value);
        case Test::Different:
            return actual != read(value);
        case Test::Below:
            return actual < read(value);
        case Test::AtMost:
            return actual <= read(value);
        case Test::Above:
            return actual > read(value);
        case Test::AtLeast:
            return actual >= read(value);
        case Test::Between:
            if (read(least) > read(most)) {
                throw Error("the minimum " + in_quotes(least) + " is above the maximum " + in_quotes(most));
            }
            return read(least) <= actual && actual <= read(most);
        default:
            const bool listed = std::ranges::any_of(listed_values(), [&](auto item) { return actual == read(item); });
            return listed == (test == Test::InList);
        }
    }

    /// The parts of `value` between commas, trimmed.
    std::vector<std::string_view> listed_values() const;
};

/// A plain number, as Java reads one, but exact for every Integer. Throws Error.
long double read_plain_number(std::string_view text);

} // namespace lather
