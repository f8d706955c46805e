#pragma once

#include "engine/data/keys.hpp"
#include "engine/data/pages.hpp"

namespace lather {

/// Numbers distinct keys 0, 1, 2 and so on, in the order in which they first come. Null equals null.
/// Any number of threads may call find() while none inserts.
class KeyTable {
public:
    /// Integer keys that lie close together go in a plain array, which takes a small share of `memory_limit` at most.
    explicit KeyTable(KeyEncoder encoder, std::size_t memory_limit = std::size_t{64} * 1024 * 1024);

    std::size_t size() const { return size_; }
    /// The most memory that the table will hold while it takes `more` keys.
    std::size_t bytes(std::size_t more = 0) const;

    /// The number of each row's key.
    RowList insert(const Batch& batch);
    /// With no_row for unknown keys.
    RowList find(const Batch& batch) const;

private:
    struct Slot {
        std::uint64_t word;     ///< a short key itself, or where a long one lies
        std::uint32_t hash;     ///< odd for a long key
        std::uint32_t number_1; ///< the number plus one, or 0 in a free slot
    };

    RowList visit_rows(const Batch& batch, auto in_table, auto in_window) const;
    RowList visit_integers(const Column& column, auto in_table, auto in_window) const;
    Slot& slot_for(const Slot& wanted, std::string_view key) const;
    std::size_t home_of(const Slot& slot) const { return (slot.hash >> 1) & (slots_.size() - 1); }
    std::size_t slots_for(std::size_t more) const;
    void make_room(std::size_t more);
    void place_window(const Column& integers);

    KeyEncoder encoder_;
    std::size_t size_ = 0;
    PageVector<Slot> slots_;
    std::size_t used_slots_ = 0;
    PageVector<char> long_keys_;

    std::size_t window_size_;
    PageVector<std::uint32_t> window_; ///< the number plus one of each Integer from window_start_ on
    std::uint64_t window_start_ = 0;
    std::size_t window_low_ = ~std::size_t{0}; ///< what lies outside low to high was never touched
    std::size_t window_high_ = 0;
};

/// The rows that find() knew, and the others.
std::pair<RowList, RowList> split_found(const RowList& numbers);

} // namespace lather
