#pragma once

#include "engine/data/batch.hpp"
#include "engine/value/zone.hpp"

namespace lather {

class OutputFile;

/// A Table ends with its count of rows, and a Report does not.
enum class RowFormat { Table, Csv, JsonLines, Report };

/// Shows rows to a person or a program, whatever their masks: dates in ISO 8601, Booleans as true and false.
class RowWriter {
public:
    virtual ~RowWriter() = default;

    virtual void write(const Batch& batch) = 0;
    /// Writes what is held back, such as the header of a result with no rows.
    virtual void finish() = 0;
};

/// `file` outlives the writer, and is left unfinished.
std::unique_ptr<RowWriter> make_row_writer(RowFormat format, const Schema& schema, const Zone& zone, OutputFile& file);

/// "table", "csv" or "jsonl". Throws Error for anything else.
RowFormat row_format_named(std::string_view name);

/// The process's standard output.
OutputFile& standard_output();

} // namespace lather
