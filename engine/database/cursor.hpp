#pragma once

#include "engine/data/batch.hpp"
#include "engine/database/sql_type.hpp"

namespace lather {

/// The rows of a query, streamed. It must not outlive its connection.
class Cursor {
public:
    Cursor() = default;
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    virtual ~Cursor() = default;

    const std::vector<ColumnInfo>& columns() const { return columns_; }
    const Schema& schema() const { return schema_; }
    /// Before the first next(): reads a column as this field's type, and a BigNumber with at least its precision.
    void read_as(std::size_t column, Field field) { schema_[column] = std::move(field); }
    /// The same for all columns. Throws if their number differs.
    void read_as(const Schema& schema);

    /// Up to `rows` rows, never none; nothing at the end. A value that does not fit its field throws, naming both.
    std::optional<Batch> next(std::size_t rows);
    /// All the rows that are left, perhaps none.
    Batch rest();
    /// For each row that the latest of those two calls gave, the row of parameters that it answers.
    const RowList& origins() const { return origins_; }

protected:
    void set_columns(std::vector<ColumnInfo> columns, Schema schema);

    /// Appends rows while has_room(). It may stop sooner, after one row at least, rather than wait.
    virtual void fill() = 0;
    bool has_room() const { return origins_.size() < room_ && bytes_ < most_bytes; }
    void count_bytes(std::size_t bytes) { bytes_ += bytes; }
    /// `append(builder, index, field)` appends the cell of one column, or throws ValueError.
    template <class Append> void append_row(std::size_t origin, Append&& append) {
        int index = 0;
        try {
            for (const Field& field : schema_) {
                append(builders_[index], index, field);
                ++index;
            }
        } catch (ValueError& error) {
            name_cell(error, index);
            throw;
        }
        origins_.push_back(static_cast<RowIndex>(origin));
    }

private:
    /// Keeps a batch of large values small.
    static constexpr std::size_t most_bytes = std::size_t{16} << 20;

    void name_cell(Error& error, std::size_t column) const;

    std::vector<ColumnInfo> columns_;
    Schema schema_;
    std::vector<ColumnBuilder> builders_;
    RowList origins_;
    std::size_t room_ = 0;
    std::size_t bytes_ = 0;
    std::size_t rows_before_ = 0;
};

} // namespace lather
