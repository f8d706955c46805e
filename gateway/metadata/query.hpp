#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lather::metadata {

enum class Operator {
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Between,
    In,
    Like,
    StartsWith,
    EndsWith,
    Contains,
    IsNull
};

/// As the contract spells it.
std::string_view operator_name(Operator test);

struct Filter {
    Operator test = Operator::And;
    bool negated = false;
    std::string field;
    std::vector<std::optional<std::string>> values; ///< in XML Schema's spelling, or null
    std::vector<Filter> parts;                      ///< of And and Or
};

struct Sort {
    std::string field;
    bool descending = false;
};

struct Argument {
    std::string name;
    std::optional<std::string> value;
};

/// Names go to the service unchecked, because only it knows the measures and time grains.
struct Query {
    std::string id;
    std::vector<std::string> columns;
    std::vector<Filter> filters;
    std::vector<Sort> sorts;
    std::vector<Argument> arguments;
    std::optional<std::int64_t> limit;
};

/// "a, b" as names. Throws Error for an empty name.
std::vector<std::string> parse_names(std::string_view list);
/// "a:desc, b" or "a desc, b".
std::vector<Sort> parse_sorts(std::string_view list);

} // namespace lather::metadata
