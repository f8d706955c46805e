#pragma once

#include "engine/data/column_builder.hpp"

#include <optional>

namespace lather {

/// Appends `result`: as a view if it is a part of `text`, whose column the builder must keep alive, or else as a copy.
inline void append_part_or_copy(ColumnBuilder& builder, std::optional<std::string_view> result, std::string_view text) {
    const auto address = [](std::string_view view) { return reinterpret_cast<std::uintptr_t>(view.data()); };
    if (!result) {
        builder.append_null();
    } else if (address(*result) - address(text) < text.size()) {
        builder.append_view(*result);
    } else {
        builder.append(*result);
    }
}

/// A String column of `rule(text, buffer)` for each row that is not null; see TextRule in engine/value/strings.hpp.
/// The rule may give std::nullopt for null.
template <class Rule> Column map_text(const Column& column, Rule&& rule) {
    ColumnBuilder builder(Type::String, column.size());
    builder.keep_alive(column);
    std::string buffer;
    const std::span<const std::string_view> texts = column.texts();
    for (std::size_t row = 0; row < texts.size(); ++row) {
        if (column.is_null(row)) {
            builder.append_null();
        } else {
            append_part_or_copy(builder, rule(texts[row], buffer), texts[row]);
        }
    }
    return builder.finish();
}

} // namespace lather
