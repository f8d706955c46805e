#include "engine/data/key_table.hpp"

#include "engine/base/error.hpp"

#include <algorithm>

// Open addressing. A batch is hashed first, so that each slot can be fetched some rows before it is needed.

namespace lather {
namespace {

constexpr std::size_t rows_ahead = 16;
constexpr std::size_t most_keys = std::size_t{1} << 30;
constexpr std::size_t largest_window = std::size_t{1} << 24;
/// Stands for a null Integer. No value has this word and hash, because the hash of 0 is 0.
constexpr std::uint32_t null_hash = 2;

std::uint32_t short_hash(std::uint64_t word) {
    constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
    word = (word ^ (word >> 32)) * golden_ratio;
    return static_cast<std::uint32_t>(((word ^ (word >> 29)) * golden_ratio) >> 32) & ~1U;
}

} // namespace

KeyTable::KeyTable(KeyEncoder encoder, std::size_t memory_limit)
    : encoder_(std::move(encoder)), window_size_(std::min(memory_limit / 32, largest_window)) {}

std::size_t KeyTable::bytes(std::size_t more) const {
    const std::size_t needed = slots_for(more);
    const std::size_t window = window_high_ < window_low_ ? 0 : window_high_ - window_low_ + 1;
    return slots_.bytes() + (needed > slots_.size() ? needed * sizeof(Slot) : 0) + long_keys_.bytes() +
           window * sizeof(std::uint32_t);
}

/// `in_table(wanted, key)` and `in_window(place)` give a row's number plus one.
RowList KeyTable::visit_rows(const Batch& batch, auto in_table, auto in_window) const {
    if (const auto index = encoder_.lone_integer()) {
        return visit_integers(batch[*index], in_table, in_window);
    }
    const Keys keys = encoder_(batch);
    std::vector<Slot> wanted(keys.size() + rows_ahead);
    for (std::size_t row = 0; row < keys.size(); ++row) {
        const std::string_view key = keys[row];
        wanted[row].word = load_word(key.data(), key.size());
        wanted[row].hash = key.size() <= sizeof(Slot::word)
                               ? short_hash(wanted[row].word)
                               : static_cast<std::uint32_t>(std::hash<std::string_view>()(key)) | 1U;
    }
    RowList numbers(keys.size());
    for (std::size_t row = 0; row < keys.size(); ++row) {
        __builtin_prefetch(&slots_[home_of(wanted[row + rows_ahead])]);
        if (const Slot& near = slots_[home_of(wanted[row + rows_ahead / 2])]; near.hash & 1U) {
            __builtin_prefetch(&long_keys_[near.word]);
        }
        numbers[row] = in_table(wanted[row], keys[row]) - 1;
    }
    return numbers;
}

RowList KeyTable::visit_integers(const Column& column, auto in_table, auto in_window) const {
    const auto values = column.values<std::int64_t>();
    RowList numbers(values.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::uint64_t ahead = values[std::min(row + rows_ahead, values.size() - 1)];
        if (ahead - window_start_ < window_.size()) {
            __builtin_prefetch(&window_[ahead - window_start_]);
        } else {
            __builtin_prefetch(&slots_[home_of({ahead, short_hash(ahead)})]);
        }
        const std::uint64_t word = values[row];
        if (column.is_null(row)) {
            numbers[row] = in_table(Slot{0, null_hash}, std::string_view()) - 1;
        } else if (word - window_start_ < window_.size()) {
            numbers[row] = in_window(word - window_start_) - 1;
        } else {
            numbers[row] = in_table(Slot{word, short_hash(word)}, std::string_view()) - 1;
        }
    }
    return numbers;
}

inline KeyTable::Slot& KeyTable::slot_for(const Slot& wanted, std::string_view key) const {
    // No key is the beginning of another, so a stored one needs no length.
    const auto holds_long_key = [&](const Slot& slot) {
        return std::string_view(&long_keys_[slot.word], long_keys_.end()).starts_with(key);
    };
    for (std::size_t place = home_of(wanted);; place = (place + 1) & (slots_.size() - 1)) {
        Slot& slot = slots_[place];
        if (slot.number_1 == 0 ||
            (slot.hash == wanted.hash && (wanted.hash & 1U ? holds_long_key(slot) : slot.word == wanted.word))) {
            return slot;
        }
    }
}

RowList KeyTable::insert(const Batch& batch) {
    make_room(batch.rows());
    if (const auto index = encoder_.lone_integer(); index && size_ == 0 && !batch.empty()) {
        place_window(batch[*index]);
    }
    const auto in_table = [&](Slot wanted, std::string_view key) {
        Slot& slot = slot_for(wanted, key);
        if (slot.number_1 == 0) {
            if (wanted.hash & 1U) {
                wanted.word = long_keys_.size();
                key.copy(long_keys_.extend(key.size()), key.size());
            }
            slot = {wanted.word, wanted.hash, static_cast<std::uint32_t>(++size_)};
            ++used_slots_;
        }
        return slot.number_1;
    };
    const auto in_window = [&](std::size_t place) {
        if (window_[place] == 0) {
            window_[place] = ++size_;
            window_low_ = std::min(window_low_, place);
            window_high_ = std::max(window_high_, place);
        }
        return window_[place];
    };
    return visit_rows(batch, in_table, in_window);
}

RowList KeyTable::find(const Batch& batch) const {
    if (size_ == 0) {
        return RowList(batch.rows(), no_row);
    }
    const auto in_table = [&](const Slot& wanted, std::string_view key) { return slot_for(wanted, key).number_1; };
    const auto in_window = [&](std::size_t place) { return window_[place]; };
    return visit_rows(batch, in_table, in_window);
}

std::size_t KeyTable::slots_for(std::size_t more) const {
    return std::bit_ceil((used_slots_ + more) * 3 / 2 + 1);
}

void KeyTable::make_room(std::size_t more) {
    if (size_ + more > most_keys) {
        throw Error("more than a billion distinct keys are in memory; a lower --memory moves some to disk");
    }
    if (slots_for(more) <= slots_.size()) {
        return;
    }
    const PageVector<Slot> old = std::exchange(slots_, PageVector<Slot>(slots_for(more)));
    for (const Slot& slot : old) {
        if (slot.number_1 != 0) {
            std::size_t place = home_of(slot);
            while (slots_[place].number_1 != 0) {
                place = (place + 1) & (slots_.size() - 1);
            }
            slots_[place] = slot;
        }
    }
}

/// Identifiers mostly count up from near zero. Others are expected around the first one.
void KeyTable::place_window(const Column& integers) {
    const std::uint64_t first = integers.values<std::int64_t>().front();
    window_start_ = first < window_size_ ? 0 : first - window_size_ / 2;
    window_ = PageVector<std::uint32_t>::sparse(window_size_);
}

std::pair<RowList, RowList> split_found(const RowList& numbers) {
    std::pair<RowList, RowList> rows;
    for (RowIndex row = 0; row < numbers.size(); ++row) {
        (numbers[row] != no_row ? rows.first : rows.second).push_back(row);
    }
    return rows;
}

} // namespace lather
