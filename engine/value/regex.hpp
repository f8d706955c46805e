#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lather {

class Cancellation;

/// Java's Pattern flags.
struct RegexFlags {
    bool ignore_case = false;
    bool unicode_case = false; ///< without it, only ASCII letters ignore their case
    bool comments = false;
    bool dot_all = false;
    bool multiline = false;
    bool unix_lines = false;
    bool unicode_classes = false; ///< without it, \d, \s, \w and \p{Alpha} are ASCII only
};

/// A regular expression in Java's syntax. Cheap to copy, and safe on any thread.
class Regex {
public:
    /// Throws a ValueError that quotes a malformed pattern and says what is wrong with it.
    explicit Regex(std::string_view pattern, RegexFlags flags = {});

    /// A pattern that matches just `text`.
    static std::string quoted(std::string_view text);

    std::size_t group_count() const;
    std::optional<std::size_t> group_number(std::string_view name) const;
    /// Whether all of `text` matches. For many texts, keep a Matcher.
    bool matches(std::string_view text) const;

private:
    friend class Matcher;
    struct Compiled;

    std::shared_ptr<const Compiled> compiled_;
};

/// What Java's replaceAll puts for a match: $1 and ${name} stand for groups, and a backslash quotes.
class Replacement {
public:
    /// Throws ValueError if it names a group that `regex` lacks. With no `regex`, no character is special.
    explicit Replacement(std::string_view text, const Regex* regex = nullptr) { assign(text, regex); }
    /// The same, keeping its memory.
    void assign(std::string_view text, const Regex* regex);

private:
    friend class Matcher;
    struct Reference {
        std::size_t place; ///< in text_
        std::size_t group;
    };

    std::string text_;
    std::vector<Reference> references_;
};

/// Applies a Regex to one text after another, on one thread. Groups are views into the text.
/// A match that runs away throws Error after about a second: the pattern is at fault, not the row.
class Matcher {
public:
    explicit Matcher(const Regex& regex, const Cancellation* cancellation = nullptr);
    Matcher(Matcher&&) noexcept;
    Matcher& operator=(Matcher&&) noexcept;
    ~Matcher();

    /// Whether all of `text` matches.
    bool matches(std::string_view text);
    /// Looks for the first match in `text`, and then for each next one.
    bool find(std::string_view text);
    bool find_next();
    /// Of the last match; 0 is all of it. Nothing for a group that took no part.
    std::optional<std::string_view> group(std::size_t number) const;

    /// Gives `text` itself if nothing matches, and otherwise writes into `buffer`.
    std::string_view replace_all(std::string_view text, const Replacement& replacement, std::string& buffer);

private:
    struct State;

    std::unique_ptr<State> state_;
};

} // namespace lather
