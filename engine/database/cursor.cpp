#include "engine/database/cursor.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

namespace lather {

void Cursor::set_columns(std::vector<ColumnInfo> columns, Schema schema) {
    columns_ = std::move(columns);
    schema_ = std::move(schema);
}

void Cursor::read_as(const Schema& schema) {
    if (schema.size() != schema_.size()) {
        throw ValueError(
            fmt::format("the query gives {} columns, where {} are expected", schema_.size(), schema.size()));
    }
    schema_ = schema;
}

std::optional<Batch> Cursor::next(std::size_t rows) {
    for (std::size_t index = builders_.size(); index < schema_.size(); ++index) {
        builders_.emplace_back(schema_[index].type);
    }
    rows_before_ += origins_.size();
    origins_.clear();
    room_ = rows;
    bytes_ = 0;
    fill();
    if (origins_.empty()) {
        return std::nullopt;
    }
    Batch batch(origins_.size());
    for (ColumnBuilder& builder : builders_) {
        batch.add(builder.finish());
    }
    return batch;
}

Batch Cursor::rest() {
    constexpr std::size_t rows_at_once = 16'384;
    std::vector<Batch> parts;
    RowList all_origins;
    while (std::optional<Batch> part = next(rows_at_once)) {
        parts.push_back(std::move(*part));
        all_origins.insert(all_origins.end(), origins_.begin(), origins_.end());
    }
    origins_ = std::move(all_origins);
    return parts.empty() ? BatchBuilder(schema_).finish() : Batch::concatenated(parts);
}

void Cursor::name_cell(Error& error, std::size_t column) const {
    error.add_context(
        fmt::format("column {}, row {}", in_quotes(schema_[column].name), rows_before_ + origins_.size() + 1));
}

} // namespace lather
