#pragma once

#include "engine/data/column.hpp"

#include <cstring>
#include <tuple>

namespace lather {

/// Makes a Column one value at a time, with no allocation for each. Append only the storage type of its Type.
class ColumnBuilder {
public:
    explicit ColumnBuilder(Type type, std::size_t expected_rows = 0);
    ColumnBuilder(ColumnBuilder&&) = default;
    ColumnBuilder& operator=(ColumnBuilder&&) = default;

    Type type() const { return type_; }
    std::size_t size() const { return size_; }

    void append(std::int64_t value) { push(value); }
    void append(double value) { push(value); }
    void append(bool value) { push(static_cast<Flag>(value)); }
    void append(Flag value) { push(value); }
    void append(Instant value) { push(value); }
    void append(Decimal value) { push(std::move(value)); }
    /// Copies the text.
    void append(std::string_view text) {
        char* const copy = text_space(text.size());
        text.copy(copy, text.size());
        append_written(text.size());
    }
    void append(const char* text) { append(std::string_view(text)); }
    void append_null();
    void append_value(const Value& value);
    /// Copies one row, null or not, of a column of the same type.
    void append_from(const Column& column, std::size_t row);

    /// Room to write a text in place. append_written then takes the first `size` bytes as the next value.
    char* text_space(std::size_t most) {
        if (most > text_room_) {
            add_text_block(most);
        }
        return text_end_;
    }
    void append_written(std::size_t size) {
        push(std::string_view(text_end_, size));
        text_end_ += size;
        text_room_ -= size;
    }

    /// Appends a view without copying. It must point into memory given to keep_alive before the next finish().
    void append_view(std::string_view text) { push(text); }
    void keep_alive(SharedBytes memory) { text_.push_back(std::move(memory)); }
    void keep_alive(const Column& column);

    /// Drops the rows from `rows` on, such as a half-built one.
    void truncate(std::size_t rows);
    /// Gives the column, and starts an empty one.
    Column finish();

private:
    template <class T> void push(T value) {
        std::get<std::vector<T>>(values_).push_back(std::move(value));
        ++size_;
    }
    void add_text_block(std::size_t least);

    Type type_;
    std::size_t size_ = 0;
    std::tuple<std::vector<std::int64_t>, std::vector<double>, std::vector<Flag>, std::vector<Instant>,
               std::vector<Decimal>, std::vector<std::string_view>>
        values_;
    RowList null_rows_;
    std::vector<SharedBytes> text_;
    char* text_end_ = nullptr;
    std::size_t text_room_ = 0;
    std::size_t text_block_size_ = 0;
};

} // namespace lather
