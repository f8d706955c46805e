#include "engine/step/option_reader.hpp"

#include "engine/base/password.hpp"
#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>
#include <utility>

namespace lather {
namespace {

std::optional<bool> flag_spelled(std::string_view word) {
    const std::string lower = ascii_lower(word);
    if (lower == "y" || lower == "yes" || lower == "true" || lower == "1") {
        return true;
    }
    return lower == "n" || lower == "no" || lower == "false" || lower == "0" ? std::optional(false) : std::nullopt;
}

std::string_view first_spelling(std::string_view path) {
    return path.substr(0, path.find('|'));
}

} // namespace

OptionReader::OptionReader(const Node& element, const Variables& variables, bool checking)
    : variables_(variables), checking_(checking), levels_{{&element}} {}

const Node* OptionReader::find(Text path) const {
    const Node* const parent = levels_.back().element;
    for (const Text spelling : split(path, '|')) {
        if (const Node* const element = parent ? parent->find(spelling) : nullptr) {
            return element;
        }
    }
    return nullptr;
}

/// Hands the element's text to `read`, if the element is there, and gives the option's name to any Error.
template <class Read> void OptionReader::read_element(Text path, Read read) {
    if (const Node* const element = find(path)) {
        try {
            read(element->text);
        } catch (const Error& error) {
            const Text name = path == "." ? element->name : first_spelling(path);
            throw OptionError(fmt::format("option {}: {}", name, error.what()), element->line);
        }
    }
}

/// For options that are one word: hands it to `parse` expanded and trimmed, unless it is empty.
template <class Parse> void OptionReader::read_word(Text path, Parse parse) {
    read_element(path, [&](const std::string& written) {
        const std::string expanded = variables_.expand(written);
        if (expanded.find("${") != std::string::npos) {
            if (checking_) {
                met_unset_variable_ = true;
                return;
            }
            parse(trimmed(variables_.expand_all(written)));
        } else if (!trimmed(expanded).empty()) {
            parse(trimmed(expanded));
        }
    });
}

void OptionReader::text(Text path, std::string& value, Text /*help*/, Kind kind) {
    read_element(path, [&](const std::string& written) {
        if (kind == Kind::Location || kind == Kind::Secret) {
            value = checking_ ? variables_.expand(written) : variables_.expand_all(written);
        } else {
            value = kind == Kind::Expanded ? variables_.expand(written) : written;
        }
        if (kind == Kind::Secret) {
            value = reveal_password(value);
        }
        if (kind == Kind::SourceStep && !value.empty()) {
            source_steps_.push_back(value);
        }
    });
}

void OptionReader::flag(Text path, bool& value, Text /*help*/) {
    read_word(path, [&](Text word) {
        const auto spelled = flag_spelled(word);
        value = spelled ? *spelled : throw Error(in_quotes(word) + " is neither Y nor N");
    });
}

void OptionReader::integer(Text path, std::int64_t& value, Text /*help*/) {
    read_word(path, [&](Text word) {
        const auto number = parse_whole_number(word);
        value = number ? *number : throw Error(in_quotes(word) + " is not a whole number");
    });
}

void OptionReader::integer(Text path, int& value, Text /*help*/) {
    read_word(path, [&](Text word) {
        const auto number = parse_whole_number(word);
        if (!number || !std::in_range<int>(*number)) {
            throw Error(in_quotes(word) + (number ? " is too large" : " is not a whole number"));
        }
        value = static_cast<int>(*number);
    });
}

void OptionReader::number(Text path, double& value, Text /*help*/) {
    read_word(path, [&](Text word) {
        const auto [end, failure] =
            std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), word.data() + word.size(), value);
        if (failure != std::errc() || end != word.data() + word.size()) {
            throw Error(in_quotes(word) + " is not a number");
        }
    });
}

void OptionReader::numbered_choice(Text path, int& value, std::span<const Choice<int>> choices, Text /*help*/) {
    read_word(path, [&](Text word) {
        std::vector<std::string> spellings;
        for (const Choice<int>& choice : choices) {
            if (same_name(word, trimmed(choice.spelling))) {
                value = choice.value;
                return;
            }
            spellings.emplace_back(choice.spelling);
        }
        throw Error(fmt::format("{} is not one of its values{}", in_quotes(word), suggest_names(word, spellings)));
    });
}

void OptionReader::unsupported(Text path, Text feature) {
    const Node* const element = find(path);
    const Text word = element ? trimmed(element->text) : "";
    if (element && (!element->children.empty() || (!word.empty() && flag_spelled(word).value_or(true)))) {
        throw OptionError(fmt::format("option {}: Lather does not support {}", first_spelling(path), feature),
                          element->line, std::string(feature));
    }
}

std::size_t OptionReader::enter_list(Text path, const std::type_info& /*item_type*/, std::size_t /*held*/,
                                     Text /*help*/) {
    Level level{};
    for (const Text spelling : split(path, '|')) {
        if (const Node* const parent = levels_.back().element; parent && level.items.empty()) {
            level.items = parent->find_all(spelling);
        }
    }
    return levels_.emplace_back(std::move(level)).items.size();
}

void OptionReader::next_item() {
    Level& level = levels_.back();
    level.element = level.items.at(level.next++);
}

void OptionReader::enter_group(Text path) {
    levels_.push_back({find(path)});
}

void OptionReader::leave() {
    levels_.pop_back();
}

} // namespace lather
