// The notation of this folder's two data tables.
#pragma once

#include "engine/base/text.hpp"

#include <utility>

namespace lather {

using TableWords = std::vector<std::string_view>;

/// Each word that ends in a colon, without it, and the words up to the next such.
inline std::vector<std::pair<std::string_view, TableWords>> parse_word_table(std::string_view text) {
    std::vector<std::pair<std::string_view, TableWords>> entries;
    for (const std::string_view line : split(text, '\n')) {
        for (const std::string_view word : split(line, ' ')) {
            if (word.ends_with(':')) {
                entries.emplace_back(word.substr(0, word.size() - 1), TableWords());
            } else if (!word.empty()) {
                entries.at(entries.size() - 1).second.push_back(word);
            }
        }
    }
    return entries;
}

/// Takes `mark` and what follows off the end of `word`, and gives what follows.
inline std::optional<std::string_view> cut_at(std::string_view& word, char mark) {
    const std::size_t place = word.find(mark);
    if (place == std::string_view::npos) {
        return std::nullopt;
    }
    return std::exchange(word, word.substr(0, place)).substr(place + 1);
}

} // namespace lather
