#include "steps/entries/general/inline_script.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

/// Encloses the name of a variable that waits to be referred to. No script holds this byte.
constexpr char mark = '\0';

enum class Quoting { Expanding, Single, Literal };

/// Follows a shell's quotes. If it errs, a reference is misspelled; a value still never becomes code.
class QuoteTracker {
public:
    Quoting quoting() const {
        if (in_document_) {
            return document_is_quoted_ ? Quoting::Literal : Quoting::Expanding;
        }
        return open_.ends_with('\'') ? Quoting::Single : Quoting::Expanding;
    }

    /// Takes the next character, or the few that belong together, off the front of `rest`.
    std::string_view take(std::string_view& rest) {
        const std::string_view taken =
            rest.substr(0, in_document_ || rest.front() == '\n' ? at_line(rest) : at_word(rest));
        rest.remove_prefix(taken.size());
        previous_ = taken.back();
        return taken;
    }

private:
    std::size_t at_line(std::string_view rest) {
        if (rest.front() == '\n' && !document_end_.empty()) {
            in_document_ = trimmed(rest.substr(1, rest.find('\n', 1) - 1)) != document_end_;
            document_end_ = in_document_ ? document_end_ : "";
        }
        return 1;
    }

    std::size_t at_word(std::string_view rest) {
        const char next = rest.front();
        const char inner = open_.empty() ? ' ' : open_.back();
        if (inner == '\'' || (inner == '"' && next == '"') || (inner == '(' && next == ')')) {
            open_.resize(open_.size() - (inner != '\'' || next == '\'' ? 1 : 0));
        } else if (next == '\\') {
            return rest.size() > 1 && rest[1] != mark ? 2 : 1;
        } else if (inner == '"') {
            open_ += next == '(' && previous_ == '$' ? "(" : "";
        } else if (next == '\'' || next == '"' || next == '(') {
            open_ += next;
        } else if (next == '#' && trimmed({&previous_, 1}).empty()) {
            return rest.find('\n');
        } else if (rest.starts_with("<<")) {
            return at_redirection(rest);
        }
        return 1;
    }

    std::size_t at_redirection(std::string_view rest) {
        if (rest.starts_with("<<<")) {
            return 3;
        }
        const std::size_t start = std::min(rest.find_first_not_of("<- \t"), rest.size());
        const std::size_t end = std::min(rest.find_first_of(" \t\n;|&<>)", start), rest.size());
        document_end_ = rest.substr(start, end - start);
        document_is_quoted_ =
            std::erase_if(document_end_, [](char each) { return each == '\'' || each == '"' || each == '\\'; }) > 0;
        return end;
    }

    std::string open_; ///< the quotes and brackets not yet closed
    char previous_ = '\n';
    std::string document_end_;
    bool document_is_quoted_ = false;
    bool in_document_ = false;
};

bool could_be_code(std::string_view value) {
    return value.find_first_of(std::string_view("$`'\"\\;&|<>(){}#\n\r\0", 17)) != std::string_view::npos;
}

bool is_for_a_shell(std::string_view script) {
    const std::string_view first_line = script.substr(0, script.find('\n'));
    const auto words = split(first_line, ' ');
    return !script.starts_with("#!") || std::any_of(words.begin(), words.end(), [](std::string_view word) {
        const std::string_view program = word.substr(word.rfind('/') + 1);
        return program == "sh" || program == "bash" || program == "dash" || program == "ksh" || program == "zsh";
    });
}

} // namespace

InlineScript expand_script(std::string_view script, const Variables& variables, const Variables& trusted) {
    Variables marked = variables;
    for (const auto& [name, stored] : variables.all()) {
        if (script.find(name) != std::string_view::npos) {
            const std::string reference = "${" + name + "}";
            const std::string value = variables.expand(reference);
            marked.set(name, could_be_code(value) && value != trusted.expand(reference) ? mark + name + mark : value);
        }
    }
    const std::string text = marked.expand(script);

    InlineScript expanded;
    QuoteTracker tracker;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t end = rest.front() == mark ? rest.find(mark, 1) : std::string_view::npos;
        if (end == std::string_view::npos) {
            expanded.text += tracker.take(rest);
            continue;
        }
        const std::string name(rest.substr(1, end - 1));
        rest.remove_prefix(end + 1);
        if (!is_for_a_shell(script) || tracker.quoting() == Quoting::Literal) {
            throw Error(fmt::format("the value of {} could be read as code at its place in the script: pass it as an "
                                    "argument, or read it from the environment",
                                    name));
        }
        const std::string carrier = fmt::format("LATHER_VALUE_{}", expanded.values.size());
        expanded.values.emplace_back(carrier, variables.expand("${" + name + "}"));
        expanded.text += tracker.quoting() == Quoting::Single ? "'\"${" + carrier + "}\"'" : "${" + carrier + "}";
    }
    std::erase(expanded.text, mark); // those in comments
    return expanded;
}

} // namespace lather
