// Codes for how English names sound, as Apache Commons Codec gives them. Each is a TextRule: see strings.hpp.
#pragma once

#include <string>
#include <string_view>

namespace lather {

/// Both throw ValueError for a letter outside A to Z, which has no code.
std::string_view soundex(std::string_view text, std::string& buffer);
std::string_view refined_soundex(std::string_view text, std::string& buffer);

/// Of up to four letters.
std::string_view metaphone(std::string_view text, std::string& buffer);
/// The primary code, of up to four letters.
std::string_view double_metaphone(std::string_view text, std::string& buffer);

} // namespace lather
