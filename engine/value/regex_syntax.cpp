#include "engine/value/regex_syntax.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/regex_classes.hpp"
#include "engine/value/strings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace lather {
namespace {

constexpr std::size_t deepest_nesting = 100;
constexpr std::string_view digits = "0123456789";

/// With what lies between \Q and \E escaped, which holds inside classes too.
std::string without_quotes(std::string_view pattern) {
    std::string plain;
    while (!pattern.empty()) {
        const std::string_view piece = pattern.substr(0, pattern.front() == '\\' ? 2 : 1);
        pattern.remove_prefix(piece.size());
        if (piece == "\\Q") {
            const std::string_view quoted = pattern.substr(0, pattern.find("\\E"));
            plain += Regex::quoted(quoted);
            pattern.remove_prefix(std::min(pattern.size(), quoted.size() + 2));
        } else {
            plain += piece;
        }
    }
    return plain;
}

class Speller {
public:
    Speller(std::string_view pattern, RegexFlags flags) : rest_(pattern), flags_(flags) {
        flags_.unicode_case |= flags.unicode_classes;
        if (!flags_.ignore_case || !flags_.unicode_case) {
            plain_.literal.emplace();
        }
    }

    PlainPattern run() && {
        while (skip_comments(), !rest_.empty()) {
            spell(take());
        }
        require(open_groups_.empty(), "a '(' is never closed");
        return std::move(plain_);
    }

private:
    struct OpenGroup {
        RegexFlags outer_flags; ///< to go back to when it closes
        bool looks_behind;
    };

    static void require(bool condition, std::string_view otherwise) {
        if (!condition) {
            throw ValueError(std::string(otherwise));
        }
    }

    char32_t take() {
        require(!rest_.empty(), "it ends in the middle of a class, group or escape");
        return take_character(rest_);
    }

    bool take_if(std::string_view text) {
        const bool found = rest_.starts_with(text);
        rest_.remove_prefix(found ? text.size() : 0);
        return found;
    }

    std::string_view take_until(char end) {
        const std::string_view text = rest_.substr(0, rest_.find(end));
        rest_.remove_prefix(text.size());
        take();
        return text;
    }

    char32_t take_number(int base, std::size_t fewest, std::size_t most) {
        std::uint32_t number = 0;
        const auto [end, failure] =
            std::from_chars(rest_.data(), rest_.data() + std::min(most, rest_.size()), number, base);
        const std::size_t used = end - rest_.data();
        require(failure == std::errc() && used >= fewest && number <= 0x10FFFF, "a character's number is malformed");
        rest_.remove_prefix(used);
        return number;
    }

    void skip_comments() {
        while (flags_.comments && !rest_.empty() &&
               std::string_view(" \t\n\v\f\r#").find(rest_.front()) != std::string_view::npos) {
            rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
        }
    }

    void add_syntax(std::string_view text) {
        plain_.text += text;
        plain_.literal.reset();
    }

    void add_class(const icu::UnicodeSet& characters) {
        constexpr std::int32_t few_ranges = 32;
        plain_.has_large_class |= characters.getRangeCount() > few_ranges;
        add_syntax(class_pattern(characters));
    }

    void add_character(char32_t character) {
        plain_.text += class_pattern(range_class(character, character, flags_));
        if (plain_.literal) {
            append_character(*plain_.literal, character);
        }
    }

    std::string_view line_ends() const { return flags_.unix_lines ? R"(\n)" : R"(\n\r\x{85}\x{2028}\x{2029})"; }
    /// CR and LF together are one line end.
    std::string_view not_within_line_end() const { return flags_.unix_lines ? "" : R"((?!(?<=\r)\n))"; }

    void add_end_of_text() {
        add_syntax(fmt::format(R"((?:\z|(?=(?:{}[{}])\z){}))", flags_.unix_lines ? "" : R"(\r\n|)", line_ends(),
                               not_within_line_end()));
    }

    void spell(char32_t character) {
        switch (character) {
        case '\\':
            return spell_escape();
        case '[':
            return add_class(take_class(0));
        case '(':
            return open_group();
        case ')':
            require(!open_groups_.empty(), "a ')' closes nothing");
            flags_ = open_groups_.back().outer_flags;
            open_groups_.pop_back();
            return add_syntax(")");
        case '.':
            return add_syntax(flags_.dot_all ? R"([\x{0}-\x{10FFFF}])" : fmt::format("[^{}]", line_ends()));
        case '^':
            return add_syntax(flags_.multiline
                                  ? fmt::format(R"((?:(?<![^{}])(?!\z){}))", line_ends(), not_within_line_end())
                                  : R"(\A)");
        case '$':
            return flags_.multiline ? add_syntax(fmt::format("(?:(?![^{}]){})", line_ends(), not_within_line_end()))
                                    : add_end_of_text();
        case '{':
            require(rest_.find_first_of(digits) == 0, "a '{' starts no repetition; write \\{ for the brace itself");
            return add_syntax(fmt::format("{{{}}}", take_until('}')));
        case '*':
        case '+':
        case '?':
        case '|':
            return add_syntax(std::string(1, static_cast<char>(character)));
        default:
            return add_character(character);
        }
    }

    void open_group() {
        require(open_groups_.size() < deepest_nesting, "its groups nest more than 100 deep");
        open_groups_.push_back({flags_, rest_.starts_with("?<=") || rest_.starts_with("?<!")});
        for (const std::string_view kind : {"?=", "?!", "?>", "?<=", "?<!"}) {
            if (take_if(kind)) {
                return add_syntax(fmt::format("({}", kind));
            }
        }
        const bool named = take_if("?<");
        if (named || !take_if("?")) {
            plain_.group_names.emplace_back(named ? take_until('>') : "");
            return add_syntax("(");
        }
        take_flags();
        if (take_if(":")) {
            return add_syntax("(?:");
        }
        // Flags that stand alone last until the group around them ends.
        require(take_if(")"), "a '(?' starts no known kind of group");
        open_groups_.pop_back();
        add_syntax("");
    }

    void take_flags() {
        constexpr std::string_view letters = "iuxsmdU";
        for (bool on = true; rest_.find_first_of(letters) == 0 || rest_.starts_with('-'); rest_.remove_prefix(1)) {
            const std::array flags = {&flags_.ignore_case,    &flags_.unicode_case, &flags_.comments,
                                      &flags_.dot_all,        &flags_.multiline,    &flags_.unix_lines,
                                      &flags_.unicode_classes};
            if (rest_.front() == '-') {
                on = false;
            } else {
                *flags.at(letters.find(rest_.front())) = on;
                flags_.unicode_case = rest_.front() == 'U' ? on : flags_.unicode_case;
            }
        }
    }

    void spell_escape() {
        if (const auto characters = take_escaped_class()) {
            add_class(*characters);
        } else if (rest_.find_first_of(digits.substr(1)) == 0) {
            // As many digits belong to a reference as still name a group.
            std::size_t group = take_number(10, 1, 1);
            while (rest_.find_first_of(digits) == 0 &&
                   group * 10 + (rest_.front() - '0') <= plain_.group_names.size()) {
                group = group * 10 + take_number(10, 1, 1);
            }
            add_reference(group);
        } else if (take_if("k<")) {
            const auto found = std::ranges::find(plain_.group_names, take_until('>'));
            require(found != plain_.group_names.end(), "a \\k names no earlier group");
            add_reference(found - plain_.group_names.begin() + 1);
        } else if (rest_.find_first_of("bB") == 0) {
            const bool boundary = take() == 'b';
            add_syntax(fmt::format("(?:(?<={0})(?{1}{0})|(?<!{0})(?{2}{0}))", R"([\p{L}\p{Nd}\p{Mn}_])",
                                   boundary ? '!' : '=', boundary ? '=' : '!'));
        } else if (rest_.find_first_of("AGz") == 0) {
            // ICU loses track of the last match's end once it has to look back for it.
            require(!rest_.starts_with('G') || std::ranges::none_of(open_groups_, &OpenGroup::looks_behind),
                    "Lather does not support \\G in a look-behind");
            add_syntax(fmt::format("\\{}", static_cast<char>(take())));
        } else if (take_if("R")) {
            add_syntax(R"((?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}]))");
        } else if (take_if("Z")) {
            add_end_of_text();
        } else {
            add_character(take_escaped_character());
        }
    }

    void add_reference(std::size_t group) {
        add_syntax(fmt::format("(?{}:\\{})", flags_.ignore_case ? "i" : "", group));
    }

    /// After a backslash.
    std::optional<icu::UnicodeSet> take_escaped_class() {
        if (rest_.find_first_of("pP") == 0) {
            const bool negated = take() == 'P';
            const std::string name =
                take_if("{") ? std::string(take_until('}')) : std::string(1, static_cast<char>(take()));
            icu::UnicodeSet characters = named_class(name, flags_);
            return negated ? characters.complement() : characters;
        }
        auto characters = rest_.empty() ? std::nullopt : shorthand_class(rest_.front(), flags_);
        rest_.remove_prefix(characters ? 1 : 0);
        return characters;
    }

    /// After a backslash.
    char32_t take_escaped_character() {
        constexpr std::u32string_view control_names = U"tnrfae";
        const char32_t letter = take();
        if (const std::size_t control = control_names.find(letter); control != std::u32string_view::npos) {
            return U"\t\n\r\f\a\x1B"[control];
        }
        switch (letter) {
        case '0':
            return take_number(8, 1, rest_.find_first_of("0123") == 0 ? 3 : 2);
        case 'c':
            return take() ^ 0x40;
        case 'x': {
            const bool braced = take_if("{");
            const char32_t character = braced ? take_number(16, 1, 8) : take_number(16, 2, 2);
            require(!braced || take_if("}"), "a character's number is malformed");
            return character;
        }
        case 'u': {
            const char32_t unit = take_number(16, 4, 4);
            return U16_IS_LEAD(unit) && take_if("\\u") ? U16_GET_SUPPLEMENTARY(unit, take_number(16, 4, 4)) : unit;
        }
        default:
            require(letter > 0x7F || std::isalnum(static_cast<int>(letter)) == 0,
                    fmt::format("\\{} means nothing here", static_cast<char>(letter)));
            return letter;
        }
    }

    /// After a '[', up to and with its ']'.
    icu::UnicodeSet take_class(std::size_t depth) {
        require(depth < deepest_nesting, "its classes nest more than 100 deep");
        const bool negated = take_if("^");
        icu::UnicodeSet common(0, 0x10FFFF);
        icu::UnicodeSet operand = take_class_item(depth); // even a ']', in this place
        while (skip_comments(), !take_if("]")) {
            if (take_if("&&") && !rest_.starts_with(']')) {
                common.retainAll(std::exchange(operand, icu::UnicodeSet()));
            }
            if (!rest_.starts_with(']')) {
                operand.addAll(take_class_item(depth));
            }
        }
        common.retainAll(operand);
        return negated ? common.complement() : common;
    }

    icu::UnicodeSet take_class_item(std::size_t depth) {
        skip_comments();
        if (take_if("[")) {
            return take_class(depth + 1);
        }
        const bool escaped = take_if("\\");
        if (const auto characters = escaped ? take_escaped_class() : std::nullopt) {
            return *characters;
        }
        const char32_t first = escaped ? take_escaped_character() : take();
        char32_t last = first;
        if (!rest_.starts_with("-]") && !rest_.starts_with("-[") && take_if("-")) {
            last = take_if("\\") ? take_escaped_character() : take();
            require(first <= last, "a range of characters runs backwards");
        }
        return range_class(first, last, flags_);
    }

    std::string_view rest_;
    RegexFlags flags_;
    std::vector<OpenGroup> open_groups_;
    PlainPattern plain_;
};

} // namespace

PlainPattern spell_out(std::string_view java_pattern, RegexFlags flags) {
    return Speller(without_quotes(java_pattern), flags).run();
}

} // namespace lather
