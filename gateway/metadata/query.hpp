#pragma once

#include "gateway/semantic/query.hpp"

#include <string_view>

namespace lather::metadata {

/// Names go to the service unchecked, because only it knows the measures and time grains.
struct Query : gateway::ModelQuery {
    std::string id;
};
using Operator = Query::Operator;
using Filter = Query::Filter;
using Sort = Query::Sort;

/// As the contract spells it.
std::string_view operator_name(Operator operation);

/// Removes the quoted text at the start of `rest`, and gives what it stands for. A doubled quote is one.
std::string take_quoted(std::string_view& rest);

/// "a, b" as names. One that holds a comma goes between a pair of `quotes`. Throws Error for a missing name.
std::vector<std::string> parse_names(std::string_view list, std::string_view quotes = "\"`");
/// The same, but * alone gives none, which stands for every field.
std::vector<std::string> parse_columns(std::string_view list);
/// "a:desc, b" or "a desc, b".
std::vector<Sort> parse_sorts(std::string_view list);

} // namespace lather::metadata
