#pragma once

#include "engine/data/column_builder.hpp"

namespace lather {

/// A String column of `rule(text, buffer)` for each row that is not null; see TextRule in engine/value/strings.hpp.
/// A result that is a part of its text is not copied.
template <class Rule> Column map_text(const Column& column, Rule&& rule) {
    ColumnBuilder builder(Type::String, column.size());
    std::string buffer;
    bool shares = false;
    const std::span<const std::string_view> texts = column.texts();
    for (std::size_t row = 0; row < texts.size(); ++row) {
        if (column.is_null(row)) {
            builder.append_null();
            continue;
        }
        const std::string_view result = rule(texts[row], buffer);
        const auto offset =
            reinterpret_cast<std::uintptr_t>(result.data()) - reinterpret_cast<std::uintptr_t>(texts[row].data());
        if (offset < texts[row].size()) {
            builder.append_view(result);
            shares = true;
        } else {
            builder.append(result);
        }
    }
    if (shares) {
        builder.keep_alive(column);
    }
    return builder.finish();
}

} // namespace lather
