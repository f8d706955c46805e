#pragma once

#include "engine/base/cancellation.hpp"
#include "engine/data/records.hpp"

namespace lather {

/// A stable sort of rows in memory. It sorts only as far as it is read, so the next step can begin early.
class RadixSort {
public:
    explicit RadixSort(const Cancellation& cancellation) : cancellation_(cancellation) {}

    /// With what sorting will need.
    std::size_t bytes() const { return records_.bytes() + 2 * entries_.bytes(); }

    /// Not between the first peek() and clear().
    void add(const Batch& batch, const Keys& keys);
    /// The least record that is left.
    std::optional<Record> peek() {
        if (read_ == entries_.size()) {
            return std::nullopt;
        }
        if (read_ + rows_ahead >= sorted_) {
            sort_further();
        }
        record_of(entries_[std::min(read_ + rows_ahead, sorted_ - 1)]).prefetch();
        return record_of(entries_[read_]);
    }
    void pop() { ++read_; }
    void clear();

private:
    static constexpr std::size_t rows_ahead = 24;

    struct Entry {
        std::uint64_t word; ///< of the key, at the depth of the entry's range
        std::uint64_t offset : 63;
        bool key_goes_on : 1; ///< beyond the word
    };
    /// Entries that lie where they belong as a whole, and whose keys agree in their first `depth` bytes.
    struct Range {
        std::size_t begin;
        std::size_t end;
        std::size_t depth;
        bool in_scratch;
        bool nearly_sorted; ///< no entry is more than a few places from its own
    };

    Record record_of(const Entry& entry) const { return Record(&records_[entry.offset]); }
    Entry entry_at(std::size_t offset, std::size_t depth) const;
    std::span<Entry> entries_of(const Range& range) const;
    void sort_further();
    void finish(const Range& range);
    void deepen(Range range);
    void distribute(const Range& range, std::uint64_t differing_bits);

    const Cancellation& cancellation_;
    PageVector<char> records_;
    PageVector<Entry> entries_;
    PageVector<Entry> scratch_;
    std::vector<Range> unsorted_; ///< the first is on top
    std::size_t sorted_ = 0;
    std::size_t read_ = 0;
};

} // namespace lather
