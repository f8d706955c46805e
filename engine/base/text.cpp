#include "engine/base/text.hpp"

#include "engine/base/error.hpp"

#include <fmt/core.h>
#include <sodium/utils.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace lather {
namespace {

const unsigned char* as_bytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

/// Takes one character off the front of `text`, and gives it with its case folded.
UChar32 take_folded(std::string_view& text) {
    std::size_t used = 0;
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(as_bytes(text), used, text.size(), character);
    text.remove_prefix(used);
    return u_foldCase(character, U_FOLD_CASE_DEFAULT);
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> costs(right.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : left) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t i = 1; i < costs.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == right[i - 1] ? 0 : 1);
            diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
        }
    }
    return costs.back();
}

std::vector<std::string> nearest_names(std::string_view unknown, std::span<const std::string> known) {
    constexpr std::size_t longest_name = 256;
    constexpr std::size_t most_names = 3;
    const std::string wanted = ascii_lower(trimmed(unknown).substr(0, longest_name));
    std::vector<std::pair<std::size_t, std::string_view>> ranked;
    for (const std::string& name : known) {
        const std::string candidate = ascii_lower(name);
        const std::size_t distance = edit_distance(wanted, candidate);
        if (distance <= 1 + wanted.size() / 3 || (wanted.size() > 2 && candidate.find(wanted) != std::string::npos)) {
            ranked.emplace_back(distance, name);
        }
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::string> nearest;
    for (const auto& [distance, name] : std::span(ranked).first(std::min(most_names, ranked.size()))) {
        nearest.push_back(in_quotes(name));
    }
    return nearest;
}

std::string shift_letters(std::string_view text, char from, char to) {
    std::string shifted(text);
    for (char& letter : shifted) {
        if (letter >= from && letter <= from + ('z' - 'a')) {
            letter = static_cast<char>(letter - from + to);
        }
    }
    return shifted;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const auto blank = [](unsigned char character) { return character <= ' '; };
    while (!text.empty() && blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

bool same_name(std::string_view left, std::string_view right) {
    while (!left.empty() && !right.empty()) {
        if (take_folded(left) != take_folded(right)) {
            return false;
        }
    }
    return left.empty() && right.empty();
}

std::string ascii_lower(std::string_view text) {
    return shift_letters(text, 'A', 'a');
}

std::string ascii_upper(std::string_view text) {
    return shift_letters(text, 'a', 'A');
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) {
        if (&part != parts.data()) {
            joined += separator;
        }
        joined += part;
    }
    return joined;
}

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    std::int64_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc() || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return number;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    std::string shown = "'";
    for (std::size_t end = 0; end < text.size();) {
        if (end >= longest) {
            shown += "...";
            break;
        }
        const std::size_t start = end;
        UChar32 character = 0;
        U8_NEXT(as_bytes(text), end, text.size(), character);
        if (character >= ' ' && character != '\x7f') {
            shown += text.substr(start, end - start);
        } else if (character == '\n' || character == '\r' || character == '\t') {
            shown += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t";
        } else {
            shown += "\\x" + to_hex(text.substr(start, end - start));
        }
    }
    return shown + "'";
}

std::string suggest_names(std::string_view unknown, std::span<const std::string> known) {
    constexpr std::size_t most_listed = 12;
    if (const auto nearest = nearest_names(unknown, known); !nearest.empty()) {
        return fmt::format(" (did you mean {}?)", join(nearest, " or "));
    }
    std::vector<std::string> listed;
    for (const std::string& name : known.first(std::min(most_listed, known.size()))) {
        listed.push_back(in_quotes(name));
    }
    return known.empty() ? ""
                         : fmt::format(" (known: {}{})", join(listed, ", "), known.size() > most_listed ? ", ..." : "");
}

std::string to_base64(std::string_view bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL) - 1, '\0');
    sodium_bin2base64(text.data(), text.size() + 1, as_bytes(bytes), bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes(text.size(), '\0');
    std::size_t size = 0;
    if (!text.empty() &&
        sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(), text.size(),
                          " \t\r\n", &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        throw ValueError(in_quotes(text) + " is not base64");
    }
    bytes.resize(size);
    return bytes;
}

std::string to_hex(std::string_view bytes) {
    std::string text(bytes.size() * 2, '\0');
    sodium_bin2hex(text.data(), text.size() + 1, as_bytes(bytes), bytes.size());
    return text;
}

std::string from_hex(std::string_view text) {
    std::string bytes(text.size() / 2, '\0');
    if (!text.empty() && sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                                        text.size(), nullptr, nullptr, nullptr) != 0) {
        throw ValueError(in_quotes(text) + " is not hexadecimal");
    }
    return bytes;
}

} // namespace lather
