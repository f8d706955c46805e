// Helpers for names, keywords and messages. Kettle's rules for the text in rows are in engine/value.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lather {

/// Without the ASCII blanks and control characters at both ends.
std::string_view trimmed(std::string_view text);

/// Whether two UTF-8 names differ in letter case at most.
bool same_name(std::string_view left, std::string_view right);

std::string ascii_lower(std::string_view text);
std::string ascii_upper(std::string_view text);

/// Empty parts are kept.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// A whole number in plain decimal with nothing but blanks around it.
std::optional<std::int64_t> parse_whole_number(std::string_view text);

/// `text` for a message: in single quotes, with control characters escaped, and cut when long.
std::string in_quotes(std::string_view text);

/// The tail of a message about an unknown name: " (did you mean 'a' or 'b'?)", or else " (known: 'x', 'y')".
std::string suggest_names(std::string_view unknown, std::span<const std::string> known);

std::string to_base64(std::string_view bytes);
/// Blanks and line breaks are skipped. Throws ValueError on anything else that is not base64.
std::string from_base64(std::string_view text);
std::string to_hex(std::string_view bytes);
/// Throws ValueError.
std::string from_hex(std::string_view text);

} // namespace lather
