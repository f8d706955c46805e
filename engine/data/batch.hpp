#pragma once

#include "engine/data/column_builder.hpp"
#include "engine/data/schema.hpp"

namespace lather {

/// Some rows of a stream, as one Column for each field of its Schema. Copying it copies no values.
class Batch {
public:
    /// Rows with no fields, to add columns to.
    explicit Batch(std::size_t rows = 0) : rows_(rows) {}
    Batch(std::vector<Column> columns, std::size_t rows);
    /// There is at least one part.
    static Batch concatenated(std::span<const Batch> parts);

    std::size_t rows() const { return rows_; }
    bool empty() const { return rows_ == 0; }
    std::size_t width() const { return columns_.size(); }
    const Column& operator[](std::size_t index) const { return columns_[index]; }
    const std::vector<Column>& columns() const { return columns_; }

    void add(Column column);
    void add(const Batch& other);
    /// Replaces a column, or adds one where `index` is the width.
    void set(std::size_t index, Column column);

    Batch select(std::span<const std::size_t> indexes) const;
    Batch slice(std::size_t first, std::size_t rows) const;
    Batch take(std::span<const RowIndex> rows) const;
    /// The rows whose flag is not 0.
    Batch filter(std::span<const Flag> keep) const;
    Batch compacted() const;
    /// The memory that this batch keeps alive.
    std::size_t bytes() const;

private:
    std::vector<Column> columns_;
    std::size_t rows_;
};

/// Makes batches row by row: append one value to each column, then call end_row().
class BatchBuilder {
public:
    explicit BatchBuilder(const Schema& schema);

    ColumnBuilder& operator[](std::size_t index) { return columns_[index]; }
    std::size_t rows() const { return rows_; }

    /// Copies a row of `batch` into the columns from `first_column` on. It does not end the row.
    void append_from(const Batch& batch, std::size_t row, std::size_t first_column = 0);
    void end_row() { ++rows_; }
    /// Drops what was appended since the last end_row().
    void drop_row();
    /// Gives the batch, and starts an empty one.
    Batch finish();

private:
    std::vector<ColumnBuilder> columns_;
    std::size_t rows_ = 0;
};

/// The rows whose flag is `wanted`, in order.
RowList rows_where(std::span<const Flag> flags, bool wanted = true);

} // namespace lather
