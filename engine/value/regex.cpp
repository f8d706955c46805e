#include "engine/value/regex.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/regex_engines.hpp"
#include "engine/value/strings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/// Takes what follows a '$' off `text`, and gives the group that it names.
std::optional<std::size_t> take_group(std::string_view& text, const Regex& regex) {
    if (const std::size_t end = text.starts_with('{') ? text.find('}') : npos; end != npos) {
        const std::string_view name = text.substr(1, end - 1);
        text.remove_prefix(end + 1);
        return regex.group_number(name);
    }
    // As many digits belong to it as still name a group.
    std::optional<std::size_t> group;
    for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1)) {
        const std::size_t longer = group.value_or(0) * 10 + (text.front() - '0');
        if (longer > regex.group_count()) {
            break;
        }
        group = longer;
    }
    return group;
}

std::size_t find_ignoring_ascii_case(std::string_view text, std::string_view wanted, std::size_t from) {
    const auto same = [](unsigned char left, unsigned char right) {
        constexpr unsigned char lower_bit = 0x20;
        return left == right || ((left ^ right) == lower_bit && static_cast<unsigned>((left | lower_bit) - 'a') < 26);
    };
    const auto* const found = std::search(text.begin() + from, text.end(), wanted.begin(), wanted.end(), same);
    return found == text.end() && !wanted.empty() ? npos : found - text.begin();
}

} // namespace

struct Regex::Compiled {
    Compiled(std::string_view pattern, RegexFlags flags)
        : name("the regular expression " + in_quotes(pattern)), plain(spell_out(pattern, flags)),
          ignore_case(flags.ignore_case && plain.literal &&
                      ascii_lower(*plain.literal) != ascii_upper(*plain.literal)) {
        if (!plain.literal) {
            icu.emplace(plain);
            pcre.emplace(plain);
        }
    }

    std::string name;
    PlainPattern plain;
    bool ignore_case; ///< of a literal, which needs no engine
    std::optional<IcuEngine> icu;
    std::optional<PcreEngine> pcre;
};

Regex::Regex(std::string_view pattern, RegexFlags flags) {
    try {
        compiled_ = std::make_shared<Compiled>(pattern, flags);
    } catch (const ValueError& error) {
        throw ValueError(fmt::format("the regular expression {} is malformed: {}", in_quotes(pattern), error.what()));
    }
}

std::string Regex::quoted(std::string_view text) {
    std::string pattern;
    for (const unsigned char byte : text) {
        // A digit goes by number too, so that it cannot lengthen a reference before it.
        pattern += byte > 0x7F || std::isalpha(byte) != 0 ? std::string(1, static_cast<char>(byte))
                                                          : fmt::format("\\x{:02X}", byte);
    }
    return pattern;
}

std::size_t Regex::group_count() const {
    return compiled_->plain.group_names.size();
}

std::optional<std::size_t> Regex::group_number(std::string_view name) const {
    const std::vector<std::string>& names = compiled_->plain.group_names;
    const auto found = std::ranges::find(names, name);
    return found == names.end() || name.empty() ? std::nullopt : std::optional<std::size_t>(found - names.begin() + 1);
}

bool Regex::matches(std::string_view text) const {
    return Matcher(*this).matches(text);
}

void Replacement::assign(std::string_view text, const Regex* regex) {
    const auto malformed = [text](std::string_view cause) {
        return ValueError(fmt::format("the replacement {} {}", in_quotes(text), cause));
    };
    references_.clear();
    text_ = regex ? std::string_view() : text;
    while (regex && !text.empty()) {
        const char32_t character = take_character(text);
        if (character == '$') {
            const std::optional<std::size_t> group = take_group(text, *regex);
            if (!group) {
                throw malformed("has a '$' that names no group; write \\$ for the sign itself");
            }
            references_.push_back({text_.size(), *group});
        } else if (character == '\\' && text.empty()) {
            throw malformed("ends in a backslash; write two for the backslash itself");
        } else {
            append_character(text_, character == '\\' ? take_character(text) : character);
        }
    }
}

struct Matcher::State {
    State(std::shared_ptr<const Regex::Compiled> compiled, const Cancellation* cancellation)
        : regex(std::move(compiled)), cancellation(cancellation), pcre(regex->pcre),
          bounds(2 * (regex->plain.group_names.size() + 1)) {
        if (regex->icu) {
            icu.emplace(*regex->icu, cancellation);
        }
    }

    bool start(std::string_view text, bool whole) {
        // PCRE2 and group() want a pointer, even to nothing.
        query = {text.empty() ? std::string_view("") : text, 0, whole};
        left_to_icu = false;
        return search();
    }

    bool search() { return pcre ? search_pattern() : search_literal(*regex->plain.literal); }

    bool search_literal(std::string_view literal) {
        if (query.whole && query.text.size() != literal.size()) {
            return false;
        }
        bounds[0] = regex->ignore_case ? find_ignoring_ascii_case(query.text, literal, query.from)
                                       : query.text.find(literal, query.from);
        bounds[1] = bounds[0] + literal.size();
        return bounds[0] != npos;
    }

    bool search_pattern() {
        if (cancellation) {
            cancellation->check();
        }
        if (const std::optional<bool> found = left_to_icu ? std::nullopt : pcre->search(query, bounds)) {
            return *found;
        }
        return within(regex->name, [&] { return icu->search(query, std::exchange(left_to_icu, true), bounds); });
    }

    std::shared_ptr<const Regex::Compiled> regex;
    const Cancellation* cancellation;
    std::optional<PcreEngine> pcre;
    std::optional<IcuEngine> icu;
    RegexQuery query;
    bool left_to_icu = false;
    std::vector<std::size_t> bounds;
};

Matcher::Matcher(const Regex& regex, const Cancellation* cancellation)
    : state_(std::make_unique<State>(regex.compiled_, cancellation)) {}
Matcher::Matcher(Matcher&&) noexcept = default;
Matcher& Matcher::operator=(Matcher&&) noexcept = default;
Matcher::~Matcher() = default;

bool Matcher::matches(std::string_view text) {
    return state_->start(text, true);
}

bool Matcher::find(std::string_view text) {
    return state_->start(text, false);
}

bool Matcher::find_next() {
    RegexQuery& query = state_->query;
    std::string_view rest = query.text.substr(state_->bounds[1]);
    if (state_->bounds[0] == state_->bounds[1]) {
        if (rest.empty()) {
            return false;
        }
        take_character(rest);
    }
    query.from = query.text.size() - rest.size();
    return state_->search();
}

std::optional<std::string_view> Matcher::group(std::size_t number) const {
    const std::size_t start = state_->bounds[2 * number];
    if (start == npos) {
        return std::nullopt;
    }
    return std::string_view(state_->query.text.data() + start, state_->bounds[2 * number + 1] - start);
}

std::string_view Matcher::replace_all(std::string_view text, const Replacement& replacement, std::string& buffer) {
    if (!find(text)) {
        return text;
    }
    buffer.clear();
    std::size_t copied = 0;
    do {
        buffer.append(text.data() + copied, state_->bounds[0] - copied);
        copied = state_->bounds[1];
        std::size_t place = 0;
        for (const Replacement::Reference& reference : replacement.references_) {
            buffer.append(replacement.text_, place, reference.place - place)
                .append(group(reference.group).value_or(""));
            place = reference.place;
        }
        buffer.append(replacement.text_.data() + place, replacement.text_.size() - place);
    } while (find_next());
    return copied == text.size() ? buffer : buffer += text.substr(copied);
}

} // namespace lather
