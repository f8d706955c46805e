#pragma once

#include "gateway/metadata/query.hpp"

#include <functional>

namespace lather::metadata {

/// What a filter may refer to. Both give names and values only after the text is parsed, so neither can change it.
struct WhereScope {
    /// Replaces ${VARIABLES}. Without it they are plain text.
    std::function<std::string(std::string_view)> expand;
    /// The value of `:field`, where it is compared with `column`.
    std::function<std::optional<std::string>(const std::string& field, const std::string& column)> field_value;
};

/// Reads a condition in SQL's style, such as "a between 1 and 5 and not (b like 'x%' or c is null)".
/// Blank text gives no filter. Throws an Error that says what it expected, and where.
std::vector<Filter> parse_where(std::string_view text, const WhereScope& scope = {});

} // namespace lather::metadata
