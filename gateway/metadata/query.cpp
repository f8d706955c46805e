#include "gateway/metadata/query.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <array>
#include <fmt/core.h>

namespace lather::metadata {

std::string_view operator_name(Operator operation) {
    constexpr std::array names{"AND",     "OR", "EQ",   "NE",          "LT",        "LE",       "GT",     "GE",
                               "BETWEEN", "IN", "LIKE", "STARTS_WITH", "ENDS_WITH", "CONTAINS", "IS_NULL"};
    return names.at(static_cast<std::size_t>(operation));
}

std::vector<std::string> parse_names(std::string_view list) {
    std::vector<std::string> names;
    if (trimmed(list).empty()) {
        return names;
    }
    for (const std::string_view name : split(list, ',')) {
        if (names.emplace_back(trimmed(name)).empty()) {
            throw Error(fmt::format("the list {} has an empty name", in_quotes(list)));
        }
    }
    return names;
}

std::vector<Sort> parse_sorts(std::string_view list) {
    std::vector<Sort> sorts;
    for (const std::string& term : parse_names(list)) {
        const std::size_t gap = term.find_last_of(": ");
        const std::string direction = gap == std::string::npos ? "" : ascii_lower(term.substr(gap + 1));
        if (direction == "asc" || direction == "desc") {
            const std::string field = term.substr(0, term.find_last_not_of(": ", gap) + 1);
            sorts.push_back({field, direction == "desc"});
        } else if (gap != std::string::npos && term[gap] == ':') {
            throw Error(fmt::format("the direction in the sort {} must be asc or desc", in_quotes(term)));
        } else {
            sorts.push_back({term});
        }
    }
    return sorts;
}

} // namespace lather::metadata
