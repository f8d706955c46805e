#pragma once

#include "engine/data/column.hpp"

namespace lather {

enum class FuzzyAlgorithm {
    Levenshtein,
    Damerau,
    NeedlemanWunsch,
    Jaro,
    JaroWinkler,
    LetterPairs,
    Metaphone,
    DoubleMetaphone,
    Soundex,
    RefinedSoundex
};

/// What counts as a match.
struct FuzzyRule {
    FuzzyAlgorithm algorithm = FuzzyAlgorithm::Levenshtein;
    bool case_sensitive = false;
    double least = 0;
    double most = 5;

    bool is_distance() const { return algorithm <= FuzzyAlgorithm::NeedlemanWunsch; }
    bool is_phonetic() const { return algorithm >= FuzzyAlgorithm::Metaphone; }
    Type measure_type() const { return is_distance() ? Type::Integer : is_phonetic() ? Type::String : Type::Number; }
};

/// The texts that Fuzzy match chooses from, prepared for one algorithm. For one thread.
class FuzzyIndex {
public:
    /// Throws ValueError for a candidate that has no code.
    static std::unique_ptr<FuzzyIndex> make(const FuzzyRule& rule, std::span<const std::string_view> candidates);
    virtual ~FuzzyIndex() = default;

    /// Sets `measure`, unless it gives no_row. Throws ValueError for a text that has no code.
    virtual RowIndex find_closest(std::string_view text, Value& measure) = 0;
    /// In the order of the candidates.
    virtual void find_all(std::string_view text, RowList& matches) = 0;
};

} // namespace lather
