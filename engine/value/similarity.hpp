// How alike two texts are. They are compared by character, and nothing is allocated for each pair.
#pragma once

#include <cstdint>
#include <string_view>

namespace lather {

/// The insertions, deletions and replacements that turn one into the other.
std::int64_t levenshtein_distance(std::string_view left, std::string_view right);
/// Swapping two neighbours counts as one edit too.
std::int64_t damerau_distance(std::string_view left, std::string_view right);
/// With Kettle's weights: 0 for texts that differ in case at most, and one less for each edit.
std::int64_t needleman_wunsch_score(std::string_view left, std::string_view right);

/// From 0 to 1.
double jaro_similarity(std::string_view left, std::string_view right);
/// Jaro's, raised for a common beginning of any length.
double jaro_winkler_similarity(std::string_view left, std::string_view right);
/// The share of the words' pairs of neighbouring letters that both texts have, ignoring case.
double letter_pair_similarity(std::string_view left, std::string_view right);

} // namespace lather
