// Rows packed one after another, for steps that fetch them in another order: one trip to memory brings a whole row.
#pragma once

#include "engine/data/keys.hpp"
#include "engine/data/pages.hpp"

namespace lather {

/// A view of one packed row: its size, the size of its key, the key, and the values.
class Record {
public:
    static constexpr std::size_t header_size = 2 * sizeof(std::uint32_t);

    explicit Record(const char* start) : start_(start) {}

    std::size_t size() const { return load_unaligned<std::uint32_t>(start_); }
    std::string_view bytes() const { return {start_, size()}; }
    std::string_view key() const {
        return {start_ + header_size, load_unaligned<std::uint32_t>(start_ + sizeof(std::uint32_t))};
    }
    const char* values() const { return key().end(); }

    /// Starts to fetch what is usually all of it.
    void prefetch() const {
        constexpr std::size_t cache_line = 64;
        __builtin_prefetch(start_);
        __builtin_prefetch(start_ + cache_line);
    }

private:
    const char* start_;
};

/// Appends a record for each row, with its key if `keys` is not null. A word may be loaded from anywhere in them.
void pack_records(const Batch& batch, const Keys* keys, PageVector<char>& records);

/// Gathers copies of records, and makes a batch of them.
class RecordBlock {
public:
    RecordBlock(std::size_t bytes, std::size_t rows);

    std::size_t rows() const { return records_.size(); }
    Record operator[](std::size_t row) const { return records_[row]; }

    bool fits(Record record) const { return record.size() <= capacity_ - size_; }
    void add(Record record) {
        records_.emplace_back(&bytes_[size_]);
        size_ += record.bytes().copy(&bytes_[size_], record.size());
    }

    /// The first columns of the rows, one for each type.
    Batch unpack(std::span<const Type> types) const;

private:
    std::shared_ptr<char[]> bytes_;
    std::size_t capacity_;
    std::size_t size_ = 0;
    std::vector<Record> records_;
};

std::vector<Type> types_of(const Batch& batch);

} // namespace lather
