#pragma once

#include "engine/data/column.hpp"
#include "engine/io/delimited_scanner.hpp"

namespace lather {

enum class Quoting {
    Never,
    IfNeeded, ///< if the value holds the separator or the quote, or a line break where lines have ends
    Always,   ///< unless the value is empty
};

/// The cells of one field, as Strings. A null is an empty cell.
struct CellColumn {
    Column texts;
    Quoting quoting = Quoting::Never;
};

/// Rows of text, one after the other in one block.
struct Lines {
    SharedBytes memory;
    const char* text = nullptr;
    std::vector<std::size_t> starts; ///< of each row, and then the end of the last

    std::string_view rows(std::size_t first, std::size_t last) const {
        return {text + starts[first], starts[last] - starts[first]};
    }
};

/// Joins each row's cells with the separator, and ends it with `line_end`. Either may be empty.
Lines join_cells(std::span<const CellColumn> columns, std::size_t rows, const Delimiters& delimiters,
                 std::string_view line_end);

} // namespace lather
