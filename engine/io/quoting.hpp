// Quoting in delimited text: a value stands between two quotes, and a quote inside it is doubled.
#pragma once

#include <string>
#include <string_view>

namespace lather {

/// Writes at most 2 * (value.size() + quote.size()) bytes, and gives their end. `quote` is not empty.
char* write_quoted(char* out, std::string_view value, std::string_view quote);

/// From what stood between the quotes, in which every quote is doubled. Gives the end of what it wrote.
char* write_unquoted(char* out, std::string_view inside, std::string_view quote);

/// Appends one cell as RFC 4180 has it: quoted only if it holds a comma, a quote or a line break.
void append_csv_cell(std::string& line, std::string_view value);

} // namespace lather
