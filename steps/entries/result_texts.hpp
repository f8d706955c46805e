// The rows that an entry is handed, as the texts that stand in for its options.
#pragma once

#include "engine/step/entry.hpp"

namespace lather {

using RowTexts = std::vector<std::vector<std::string>>;

/// Every field of each row, and empty texts up to `width`. Rows with fewer than `least` fields are refused.
RowTexts result_texts(const Result& result, const Environment& environment, std::size_t least, std::size_t width);
/// The named fields of each row. An empty name gives empty texts.
RowTexts result_texts(const Result& result, const Environment& environment, const std::vector<std::string>& fields);

} // namespace lather
