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

/// "a, b" as names. Throws Error for an empty name.
std::vector<std::string> parse_names(std::string_view list);
/// "a:desc, b" or "a desc, b".
std::vector<Sort> parse_sorts(std::string_view list);

} // namespace lather::metadata
