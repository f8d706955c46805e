#include "engine/data/batch.hpp"

#include <algorithm>
#include <utility>

namespace lather {
namespace {

template <class Change> Batch with_each_column(const Batch& batch, std::size_t rows, Change change) {
    std::vector<Column> columns;
    columns.reserve(batch.width());
    for (const Column& column : batch.columns()) {
        columns.push_back(change(column));
    }
    return {std::move(columns), rows};
}

} // namespace

Batch::Batch(std::vector<Column> columns, std::size_t rows) : columns_(std::move(columns)), rows_(rows) {
    assert(std::all_of(columns_.begin(), columns_.end(), [&](const Column& column) { return column.size() == rows_; }));
}

Batch Batch::concatenated(std::span<const Batch> parts) {
    std::size_t rows = 0;
    for (const Batch& part : parts) {
        rows += part.rows();
    }
    Batch whole(rows);
    std::vector<Column> pieces(parts.size());
    for (std::size_t index = 0; index < parts.front().width(); ++index) {
        std::transform(parts.begin(), parts.end(), pieces.begin(), [&](const Batch& part) { return part[index]; });
        whole.add(Column::concatenated(pieces));
    }
    return whole;
}

void Batch::add(Column column) {
    set(width(), std::move(column));
}

void Batch::add(const Batch& other) {
    for (const Column& column : other.columns()) {
        add(column);
    }
}

void Batch::set(std::size_t index, Column column) {
    assert(column.size() == rows_ && index <= width());
    columns_.resize(std::max(width(), index + 1));
    columns_[index] = std::move(column);
}

Batch Batch::select(std::span<const std::size_t> indexes) const {
    Batch selected(rows_);
    for (const std::size_t index : indexes) {
        selected.add(columns_[index]);
    }
    return selected;
}

Batch Batch::slice(std::size_t first, std::size_t rows) const {
    return with_each_column(*this, rows, [&](const Column& column) { return column.slice(first, rows); });
}

Batch Batch::take(std::span<const RowIndex> rows) const {
    return with_each_column(*this, rows.size(), [&](const Column& column) { return column.take(rows); });
}

Batch Batch::filter(std::span<const Flag> keep) const {
    const RowList kept = rows_where(keep);
    return kept.size() == rows_ ? *this : take(kept);
}

Batch Batch::compacted() const {
    return with_each_column(*this, rows_, [](const Column& column) { return column.compacted(); });
}

std::size_t Batch::bytes() const {
    // The columns of a parsed file or page all point into one block, which must count once.
    std::size_t total = 0;
    std::vector<std::pair<const void*, std::size_t>> blocks;
    for (const Column& column : columns_) {
        total += column.bytes();
        for (const SharedBytes& block : column.text_memory()) {
            total -= block.size;
            blocks.emplace_back(block.owner.get(), block.size);
        }
    }
    std::sort(blocks.begin(), blocks.end());
    blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
    for (const auto& [address, size] : blocks) {
        total += size;
    }
    return total;
}

BatchBuilder::BatchBuilder(const Schema& schema) {
    columns_.reserve(schema.size());
    for (const Field& field : schema) {
        columns_.emplace_back(field.type);
    }
}

void BatchBuilder::append_from(const Batch& batch, std::size_t row, std::size_t first_column) {
    for (const Column& column : batch.columns()) {
        columns_[first_column++].append_from(column, row);
    }
}

void BatchBuilder::drop_row() {
    for (ColumnBuilder& column : columns_) {
        column.truncate(rows_);
    }
}

Batch BatchBuilder::finish() {
    Batch batch(std::exchange(rows_, 0));
    for (ColumnBuilder& column : columns_) {
        batch.add(column.finish());
    }
    return batch;
}

RowList rows_where(std::span<const Flag> flags, bool wanted) {
    RowList rows(flags.size());
    std::size_t count = 0;
    for (RowIndex row = 0; row < flags.size(); ++row) {
        rows[count] = row; // always written, so that the loop has no branch to mispredict
        count += (flags[row] != 0) == wanted ? 1 : 0;
    }
    rows.resize(count);
    return rows;
}

} // namespace lather
