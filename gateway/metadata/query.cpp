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

std::string take_quoted(std::string_view& rest) {
    const std::string_view start = rest;
    const char quote = rest.front();
    std::string text;
    do {
        const std::size_t end = rest.find(quote, 1);
        if (end == std::string_view::npos) {
            throw Error(fmt::format("a quote never closes at {}", in_quotes(start)));
        }
        text += rest.substr(0, end);
        rest.remove_prefix(end + 1);
    } while (rest.starts_with(quote));
    return text.substr(1);
}

std::vector<std::string> parse_names(std::string_view list, std::string_view quotes) {
    std::vector<std::string> names;
    std::string_view rest = trimmed(list);
    for (bool more = !rest.empty(); more;) {
        const bool quoted = rest.find_first_of(quotes) == 0;
        std::string& name = names.emplace_back(quoted ? take_quoted(rest) : "");
        const std::size_t comma = rest.find(',');
        if (const std::string_view bare = trimmed(rest.substr(0, comma)); !bare.empty()) {
            name.append(quoted ? " " : "").append(bare);
        } else if (!quoted) {
            throw Error(fmt::format("the list {} has an empty name", in_quotes(list)));
        }
        more = comma != std::string_view::npos;
        rest = trimmed(rest.substr(comma + 1));
    }
    return names;
}

std::vector<std::string> parse_columns(std::string_view list) {
    return parse_names(trimmed(list) == "*" ? "" : list);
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
