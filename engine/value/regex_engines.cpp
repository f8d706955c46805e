#include "engine/value/regex_engines.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/strings.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <unicode/regex.h>

#include <algorithm>
#include <utility>

namespace lather {
namespace {

template <class T> using Owned = std::unique_ptr<T, void (*)(T*)>;

std::string reason_for(UErrorCode status) {
    switch (status) {
    case U_REGEX_RULE_SYNTAX:
        return "a *, + or ? repeats nothing; write a backslash before it for the character itself";
    case U_REGEX_BAD_INTERVAL:
    case U_REGEX_MAX_LT_MIN:
    case U_REGEX_NUMBER_TOO_BIG:
        return "a count between braces is wrong";
    case U_REGEX_INVALID_BACK_REF:
        return "it refers to a group that it lacks";
    case U_REGEX_LOOK_BEHIND_LIMIT:
        return "a look-behind has no greatest length";
    default:
        return u_errorName(status);
    }
}

/// Null if PCRE2 cannot run the pattern, as with a look-behind of varying length.
Owned<pcre2_code> compile_to_machine_code(const std::string& pattern) {
    int failure = 0;
    PCRE2_SIZE place = 0;
    Owned<pcre2_code> code(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(), PCRE2_UTF,
                                         &failure, &place, nullptr),
                           pcre2_code_free);
    if (code && pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE) != 0) {
        code.reset();
    }
    return code;
}

} // namespace

struct IcuEngine::Code {
    std::unique_ptr<icu::RegexPattern> pattern;
};

struct IcuEngine::State {
    const Cancellation* cancellation = nullptr;
    std::unique_ptr<icu::RegexMatcher> matcher;
    icu::UnicodeString units;
    std::vector<std::size_t> offsets; ///< in the text, of each unit and of the end

    void make_matcher(const icu::RegexPattern& pattern, UErrorCode& status) {
        constexpr std::int32_t stack_bytes = 64 << 20;
        matcher.reset(pattern.matcher(status));
        matcher->setStackLimit(stack_bytes, status);
        const auto goes_on = [](const void* stop, std::int32_t /*ticks*/) -> UBool {
            return !stop || !static_cast<const Cancellation*>(stop)->requested();
        };
        matcher->setMatchCallback(goes_on, cancellation, status);
    }

    void load(std::string_view text, UErrorCode& status) {
        offsets.clear();
        char16_t* const out = units.getBuffer(static_cast<std::int32_t>(text.size()));
        std::int32_t length = 0;
        for (std::string_view rest = text; !rest.empty();) {
            const std::size_t offset = text.size() - rest.size();
            const char32_t character = take_character(rest);
            U16_APPEND_UNSAFE(out, length, character);
            while (std::cmp_less(offsets.size(), length)) {
                offsets.push_back(offset);
            }
        }
        offsets.push_back(text.size());
        units.releaseBuffer(length);
        matcher->reset(units);
        // A tick is 10,000 steps. A long text earns a hundred steps for each byte.
        constexpr std::size_t least_ticks = 5000;
        matcher->setTimeLimit(static_cast<std::int32_t>(least_ticks + text.size() / 100), status);
    }
};

IcuEngine::IcuEngine(const PlainPattern& pattern) {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::RegexPattern> compiled(
        icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(pattern.text), 0, status));
    if (U_FAILURE(status)) {
        throw ValueError(reason_for(status));
    }
    code_ = std::make_shared<Code>(Code{std::move(compiled)});
}

IcuEngine::IcuEngine(const IcuEngine& compiled, const Cancellation* cancellation)
    : code_(compiled.code_), state_(new State{cancellation}) {}

IcuEngine::~IcuEngine() = default;

bool IcuEngine::search(const RegexQuery& query, bool resume, GroupBounds bounds) {
    UErrorCode status = U_ZERO_ERROR;
    if (!state_->matcher) {
        state_->make_matcher(*code_->pattern, status);
    }
    icu::RegexMatcher& matcher = *state_->matcher;
    const std::vector<std::size_t>& offsets = state_->offsets;
    bool found = false;
    if (resume) {
        found = matcher.find(status);
    } else {
        state_->load(query.text, status);
        const auto from = std::ranges::lower_bound(offsets, query.from) - offsets.begin();
        found = query.whole ? matcher.matches(status) : matcher.find(from, status);
    }
    if (state_->cancellation) {
        state_->cancellation->check();
    }
    if (U_FAILURE(status)) {
        throw Error(
            std::string(status == U_REGEX_STACK_OVERFLOW ? "it needs more than 64 MB" : "it backtracks without end") +
            " on the text " + in_quotes(query.text));
    }
    for (std::size_t bound = 0; found && bound < bounds.size(); ++bound) {
        const auto group = static_cast<std::int32_t>(bound / 2);
        const std::int32_t unit = bound % 2 == 0 ? matcher.start(group, status) : matcher.end(group, status);
        bounds[bound] = unit < 0 ? std::string_view::npos : offsets[unit];
    }
    return found;
}

struct PcreEngine::Code {
    Owned<pcre2_code> anywhere;
    Owned<pcre2_code> whole;
    bool ascii_only; ///< PCRE2 tries a class's ranges beyond Latin-1 one by one
};

struct PcreEngine::State {
    Owned<pcre2_match_data> groups;
    Owned<pcre2_match_context> limits{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

PcreEngine::PcreEngine(const PlainPattern& pattern)
    : code_(new Code{compile_to_machine_code(pattern.text), compile_to_machine_code("\\A(?:" + pattern.text + ")\\z"),
                     pattern.has_large_class}) {
    // PCRE2's \G is where a search starts, which after an empty match is not where that ended.
    if (!code_->anywhere || !code_->whole || pattern.text.find("\\G") != std::string::npos) {
        code_.reset();
    }
}

PcreEngine::PcreEngine(const PcreEngine& compiled) : code_(compiled.code_) {
    if (code_) {
        constexpr std::uint32_t steps_for_each_start = 2000;
        state_.reset(
            new State{{pcre2_match_data_create_from_pattern(code_->whole.get(), nullptr), pcre2_match_data_free}});
        pcre2_set_match_limit(state_->limits.get(), steps_for_each_start);
    }
}

PcreEngine::~PcreEngine() = default;

std::optional<bool> PcreEngine::search(const RegexQuery& query, GroupBounds bounds) {
    constexpr std::size_t longest_text = 4096;
    if (!code_ || query.text.size() > longest_text || (code_->ascii_only && query.from == 0 && !is_ascii(query.text))) {
        return std::nullopt;
    }
    const int groups = pcre2_jit_match((query.whole ? code_->whole : code_->anywhere).get(),
                                       reinterpret_cast<PCRE2_SPTR>(query.text.data()), query.text.size(), query.from,
                                       0, state_->groups.get(), state_->limits.get());
    if (groups <= 0) {
        return groups == PCRE2_ERROR_NOMATCH ? std::optional(false) : std::nullopt;
    }
    const PCRE2_SIZE* const found = pcre2_get_ovector_pointer(state_->groups.get());
    for (std::size_t bound = 0; bound < bounds.size(); ++bound) {
        bounds[bound] = bound / 2 < static_cast<std::size_t>(groups) ? found[bound] : std::string_view::npos;
    }
    return true;
}

} // namespace lather
