// Finds the records and cells of delimited UTF-8 text, copying nothing.
//
// A record ends at LF, CRLF or CR. A quote opens a value only as the first character of a cell; elsewhere it is text.
// Between quotes, separators and line breaks are text, and a doubled quote is one quote.
// Blank lines are no records, except between the records of a file with one column.
#pragma once

#include "engine/data/column.hpp"

#include <optional>

namespace lather {

/// Either may be several characters long. An empty quote means none.
struct Delimiters {
    std::string separator;
    std::string quote;
};

/// Throws Error if text could not be split by it.
void check_delimiters(const Delimiters& delimiters);

/// Whole records from one block of text. Safe on any thread.
class TextRecords {
public:
    struct Record {
        std::uint32_t offset; ///< in text()
        std::uint32_t line;   ///< counted from the block's start
        std::uint32_t cells;
        bool misquoted; ///< text follows a closing quote
    };

    std::size_t size() const { return records_.size(); }
    const Record& operator[](std::size_t row) const { return records_[row]; }
    /// The line of the file on which a record starts, from 1.
    std::int64_t line(std::size_t row) const { return first_line_ + records_[row].line; }
    /// How many records start before an offset in text().
    std::size_t count_before(std::uint64_t offset) const;
    /// What the records were read from.
    std::string_view text() const { return text_; }

    /// One cell of each record from `first` up to `last`, as Strings that are not yet known to be valid UTF-8.
    /// It is null where a record is too short.
    Column column(std::size_t index, std::size_t first, std::size_t last) const;

private:
    friend class DelimitedScanner;

    struct Cell {
        static constexpr std::uint32_t has_doubled_quotes = 1U << 31;
        static constexpr std::uint32_t missing = ~0U;

        std::uint32_t offset;
        std::uint32_t size; ///< with a flag, or `missing`
    };

    SharedBytes memory_;
    std::string_view text_;
    std::string quote_;
    std::int64_t first_line_ = 1;
    std::vector<Record> records_;
    std::shared_ptr<Cell[]> cells_; ///< column by column
    std::size_t stride_ = 0;        ///< from one column to the next
};

/// Scans the blocks of one file in order.
class DelimitedScanner {
public:
    /// Keeps the first `width` cells of each record, and counts the rest.
    DelimitedScanner(Delimiters delimiters, std::size_t width);

    /// Takes up to `most` whole records from the start of `text`, which lies in `memory`, is shorter than 2 GiB and
    /// is followed by an LF. The next block begins with what is left. `last` says that nothing follows in the file.
    TextRecords scan(std::string_view text, SharedBytes memory, std::size_t most, bool last);

    /// The line that the next block starts on.
    std::int64_t line() const { return line_; }
    /// The line of the opening quote, if the last scan stopped at a value whose closing quote it did not find.
    std::optional<std::int64_t> open_quote() const { return open_quote_; }
    /// Whether more text cannot mend that: the only quote in question is followed by text, on another line.
    bool stuck() const { return stuck_; }

private:
    class Pass;

    Delimiters delimiters_;
    std::size_t width_;
    std::unique_ptr<std::uint32_t[]> marks_;
    std::size_t marks_size_ = 0;
    std::int64_t line_ = 1;
    std::uint32_t first_cells_ = 0;
    std::optional<std::int64_t> open_quote_;
    bool stuck_ = false;
};

} // namespace lather
