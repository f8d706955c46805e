#include "engine/data/column_builder.hpp"

#include <algorithm>
#include <stdexcept>

namespace lather {

ColumnBuilder::ColumnBuilder(Type type, std::size_t expected_rows) : type_(type) {
    with_storage(type_,
                 [&]<class T>(std::type_identity<T>) { std::get<std::vector<T>>(values_).reserve(expected_rows); });
    constexpr std::size_t usual_text_size = 8;
    text_block_size_ = expected_rows * usual_text_size;
}

void ColumnBuilder::append_null() {
    null_rows_.push_back(static_cast<RowIndex>(size_));
    with_storage(type_, [&]<class T>(std::type_identity<T>) { push(T()); });
}

void ColumnBuilder::append_value(const Value& value) {
    std::visit(
        [this]<class T>(const T& held) {
            if constexpr (std::is_same_v<T, std::monostate>) {
                append_null();
            } else {
                append(held);
            }
        },
        value);
}

void ColumnBuilder::append_from(const Column& column, std::size_t row) {
    if (column.is_null(row)) {
        append_null();
    } else {
        with_storage(type_, [&]<class T>(std::type_identity<T>) { append(column.values<T>()[row]); });
    }
}

void ColumnBuilder::keep_alive(const Column& column) {
    text_.insert(text_.end(), column.text_memory().begin(), column.text_memory().end());
}

void ColumnBuilder::truncate(std::size_t rows) {
    if (rows >= size_) {
        return;
    }
    with_storage(type_, [&]<class T>(std::type_identity<T>) { std::get<std::vector<T>>(values_).resize(rows); });
    null_rows_.erase(std::lower_bound(null_rows_.begin(), null_rows_.end(), rows), null_rows_.end());
    size_ = rows;
}

Column ColumnBuilder::finish() {
    std::vector<Flag> nulls(null_rows_.empty() ? 0 : size_);
    for (const RowIndex row : null_rows_) {
        nulls[row] = 1;
    }
    Column column = with_storage(type_, [&]<class T>(std::type_identity<T>) {
        auto& values = std::get<std::vector<T>>(values_);
        if (values.size() != size_) {
            throw std::logic_error("a value of another type was appended to a column of type " +
                                   std::string(type_name(type_)));
        }
        return Column(type_, std::move(values), std::move(nulls), std::move(text_));
    });
    *this = ColumnBuilder(type_, size_);
    return column;
}

void ColumnBuilder::add_text_block(std::size_t least) {
    // Blocks double, so that a small column stays small, but stop at a size that wastes little when part filled.
    constexpr std::size_t smallest = 64;
    constexpr std::size_t largest = std::size_t{64} * 1024;
    text_room_ = std::max(least, std::clamp(text_block_size_, smallest, largest));
    text_block_size_ = text_room_ * 2;
    auto block = std::make_shared_for_overwrite<char[]>(text_room_);
    text_end_ = block.get();
    text_.push_back({std::move(block), text_room_});
}

} // namespace lather
