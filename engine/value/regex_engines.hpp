// The two engines behind Regex. ICU runs every pattern, and can be stopped. PCRE2's compiled code is several times
// faster but cannot be, so it gets only short texts and a small budget, and leaves the rest to ICU.
#pragma once

#include "engine/value/regex_syntax.hpp"

#include <span>

namespace lather {

/// Where each group starts and ends in the text, in bytes; npos for one that took no part.
using GroupBounds = std::span<std::size_t>;

/// One attempt at a text.
struct RegexQuery {
    std::string_view text;
    std::size_t from = 0;
    bool whole = false;
};

/// A copy shares the compiled pattern, and is for one thread.
class IcuEngine {
public:
    /// Throws ValueError.
    explicit IcuEngine(const PlainPattern& pattern);
    IcuEngine(const IcuEngine& compiled, const Cancellation* cancellation);
    ~IcuEngine();

    /// With `resume`, it goes on after its last match in the same text. Throws Error if the match runs away.
    bool search(const RegexQuery& query, bool resume, GroupBounds bounds);

private:
    struct Code;
    struct State;

    std::shared_ptr<const Code> code_;
    std::unique_ptr<State> state_;
};

/// A copy shares the compiled pattern, and is for one thread.
class PcreEngine {
public:
    explicit PcreEngine(const PlainPattern& pattern);
    PcreEngine(const PcreEngine& compiled);
    ~PcreEngine();

    /// Nothing if the pattern or the text is beyond it.
    std::optional<bool> search(const RegexQuery& query, GroupBounds bounds);

private:
    struct Code;
    struct State;

    std::shared_ptr<const Code> code_;
    std::unique_ptr<State> state_;
};

} // namespace lather
