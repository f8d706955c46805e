#include "gateway/metadata/where.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <array>
#include <fmt/core.h>

namespace lather::metadata {
namespace {

constexpr int most_depth = 32;
constexpr std::string_view word_ends = " \t\r\n(),=<>!'\"`;";

struct Token {
    enum class Kind { End, Symbol, Word, QuotedName, Text };

    Kind kind = Kind::End;
    std::string text;
    std::string_view from_here; ///< for messages
};

class Parser {
public:
    Parser(std::string_view text, const WhereScope& scope) : rest_(text), scope_(scope) { advance(); }

    Filter whole() {
        Filter filter = any_of(0);
        if (token_.kind != Token::Kind::End) {
            fail("AND, OR or the end");
        }
        return filter;
    }

private:
    template <class Part> Filter joined(Operator test, Part part) {
        Filter group{.operation = test};
        do {
            group.filters.push_back(part());
        } while (accept(operator_name(test)));
        return std::move(group.filters.size() == 1 ? group.filters.front() : group);
    }

    Filter any_of(int depth) {
        return joined(Operator::Or, [&] { return joined(Operator::And, [&] { return term(depth); }); });
    }

    Filter term(int depth) {
        if (depth > most_depth) {
            throw Error(fmt::format("the filter's brackets nest more than {} deep", most_depth));
        }
        bool negated = false;
        while (accept("not")) {
            negated = !negated;
        }
        const bool bracketed = accept("(");
        Filter filter = bracketed ? any_of(depth + 1) : comparison();
        if (bracketed) {
            expect(")");
        }
        filter.negated = filter.negated != negated;
        return filter;
    }

    Filter comparison() {
        if (token_.kind != Token::Kind::Word && token_.kind != Token::Kind::QuotedName) {
            fail("a field's name");
        }
        Filter filter{.field = expanded(advance().text)};
        if (accept("is")) {
            filter.operation = Operator::IsNull;
            filter.negated = accept("not");
            expect("null");
            return filter;
        }
        filter.negated = accept("not");
        filter.operation = test();
        if (filter.operation == Operator::In) {
            expect("(");
            do {
                add_value(filter);
            } while (accept(","));
            expect(")");
            return filter;
        }
        add_value(filter);
        if (filter.operation == Operator::Between) {
            expect("and");
            add_value(filter);
        }
        return filter;
    }

    Operator test() {
        constexpr auto spellings = std::to_array<std::pair<std::string_view, Operator>>({
            {"=", Operator::Equal},
            {"==", Operator::Equal},
            {"<>", Operator::NotEqual},
            {"!=", Operator::NotEqual},
            {"<", Operator::Less},
            {"<=", Operator::LessOrEqual},
            {">", Operator::Greater},
            {">=", Operator::GreaterOrEqual},
            {"between", Operator::Between},
            {"in", Operator::In},
            {"like", Operator::Like},
            {"starts", Operator::StartsWith},
            {"ends", Operator::EndsWith},
            {"contains", Operator::Contains},
        });
        for (const auto& [spelling, meaning] : spellings) {
            if (accept(spelling)) {
                if (meaning == Operator::StartsWith || meaning == Operator::EndsWith) {
                    expect("with");
                }
                return meaning;
            }
        }
        fail("a comparison (=, <>, <, <=, >, >=, BETWEEN, IN, LIKE, STARTS WITH, ENDS WITH, CONTAINS or IS NULL)");
    }

    void add_value(Filter& filter) {
        const bool typed = accept("date") || accept("timestamp") || accept("time");
        const std::string word = token_.kind == Token::Kind::Word && !typed ? ascii_lower(token_.text) : "";
        if (token_.kind == Token::Kind::Text || word.find_first_of("0123456789+-.") == 0) {
            filter.values.emplace_back(expanded(token_.text));
        } else if (word == "true" || word == "false") {
            filter.values.emplace_back(word);
        } else if (word.starts_with("${") && scope_.expand) {
            add_variable(filter, scope_.expand(token_.text));
        } else if (word.starts_with(':') && scope_.field_value) {
            if (word == ":") {
                advance(); // A name in quotes follows.
            }
            filter.values.push_back(scope_.field_value(token_.text.substr(word == ":" ? 0 : 1), filter.field));
        } else {
            fail(word == "null" ? "a value (test for null with IS NULL)" : "a value (text goes in 'single quotes')");
        }
        advance();
    }

    static void add_variable(Filter& filter, const std::string& value) {
        if (filter.operation != Operator::In) {
            filter.values.emplace_back(value);
            return;
        }
        for (std::string& item : parse_names(value, "'")) {
            filter.values.emplace_back(std::move(item));
        }
    }

    std::string expanded(const std::string& text) const { return scope_.expand ? scope_.expand(text) : text; }

    bool accept(std::string_view keyword) {
        const bool bare = token_.kind == Token::Kind::Word || token_.kind == Token::Kind::Symbol;
        if (!bare || !same_name(token_.text, keyword)) {
            return false;
        }
        advance();
        return true;
    }

    void expect(std::string_view keyword) {
        if (!accept(keyword)) {
            fail(in_quotes(ascii_upper(keyword)));
        }
    }

    [[noreturn]] void fail(std::string_view expected) const {
        throw Error(fmt::format("the filter needs {} {}", expected,
                                token_.kind == Token::Kind::End ? "at its end" : "at " + in_quotes(token_.from_here)));
    }

    /// Gives the token that it leaves.
    Token advance() {
        rest_ = trimmed(rest_);
        Token next{.from_here = rest_};
        if (rest_.substr(0, 1).find_first_of("'\"`") == 0) {
            next.kind = rest_.starts_with('\'') ? Token::Kind::Text : Token::Kind::QuotedName;
            next.text = take_quoted(rest_);
        } else if (!rest_.empty()) {
            const std::size_t word = rest_.find_first_of(word_ends);
            const std::size_t symbol = std::max<std::size_t>(rest_.find_first_not_of("=<>!"), 1);
            next.kind = word > 0 ? Token::Kind::Word : Token::Kind::Symbol;
            next.text = rest_.substr(0, word > 0 ? word : symbol);
            rest_.remove_prefix(next.text.size());
        }
        return std::exchange(token_, std::move(next));
    }

    std::string_view rest_;
    const WhereScope& scope_;
    Token token_;
};

} // namespace

std::vector<Filter> parse_where(std::string_view text, const WhereScope& scope) {
    text = trimmed(text);
    // A variable that is all there is can only be meant as the filter itself.
    if (scope.expand && text.starts_with("${") && text.find('}') == text.size() - 1) {
        return parse_where(scope.expand(text), {.field_value = scope.field_value});
    }
    if (text.empty()) {
        return {};
    }
    return {Parser(text, scope).whole()};
}

} // namespace lather::metadata
