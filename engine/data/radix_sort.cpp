#include "engine/data/radix_sort.hpp"

#include <algorithm>
#include <array>

// Most significant digit first, on one word of the keys at a time. Bits in which a range does not differ are skipped.

namespace lather {
namespace {

constexpr std::size_t word_size = sizeof(std::uint64_t);
constexpr std::size_t few = 16;
constexpr int widest_digit = 11;

} // namespace

void RadixSort::add(const Batch& batch, const Keys& keys) {
    std::size_t offset = records_.size();
    pack_records(batch, &keys, records_);
    for (Entry& entry : std::span(entries_.extend(batch.rows()), batch.rows())) {
        entry = entry_at(offset, 0);
        offset += Record(&records_[offset]).size();
    }
}

void RadixSort::clear() {
    records_.clear();
    entries_.clear();
    scratch_.clear();
    unsorted_.clear();
    sorted_ = read_ = 0;
}

inline RadixSort::Entry RadixSort::entry_at(std::size_t offset, std::size_t depth) const {
    const std::string_view key = Record(&records_[offset]).key();
    return {key_word(key, depth), offset, key.size() > depth + word_size};
}

std::span<RadixSort::Entry> RadixSort::entries_of(const Range& range) const {
    return {&(range.in_scratch ? scratch_ : entries_)[range.begin], range.end - range.begin};
}

void RadixSort::sort_further() {
    if (scratch_.empty()) {
        scratch_.resize(entries_.size());
        unsorted_.push_back({0, entries_.size(), 0, false, entries_.size() <= few});
    }
    constexpr std::size_t stretch = 1024;
    while (!unsorted_.empty() && sorted_ < read_ + stretch) {
        cancellation_.check();
        const Range range = unsorted_.back();
        unsorted_.pop_back();
        const std::span<const Entry> entries = entries_of(range);
        std::uint64_t differing_bits = 0;
        for (const Entry& entry : range.nearly_sorted ? entries.first(0) : entries) {
            differing_bits |= entry.word ^ entries.front().word;
        }
        if (differing_bits != 0) {
            distribute(range, differing_bits);
        } else if (!range.nearly_sorted && entries.front().key_goes_on) {
            deepen(range);
        } else {
            finish(range);
        }
    }
}

/// An insertion sort, into entries_.
void RadixSort::finish(const Range& range) {
    const auto rest = [&](const Entry& entry) { return record_of(entry).key().substr(range.depth + word_size); };
    const auto before = [&](const Entry& left, const Entry& right) {
        return left.word != right.word ? left.word < right.word : left.key_goes_on && rest(left) < rest(right);
    };
    Entry* const first = &entries_[range.begin];
    Entry* end = first;
    for (const Entry entry : entries_of(range)) {
        Entry* place = end++;
        for (; place != first && before(entry, place[-1]); --place) {
            *place = place[-1];
        }
        *place = entry;
    }
    sorted_ = range.end;
}

/// Loads the next word of each key. If all keys agree in that too, it goes on to where they first differ.
void RadixSort::deepen(Range range) {
    const std::span<Entry> entries = entries_of(range);
    const auto visit = [&](auto work) {
        for (std::size_t index = 0; index < entries.size(); ++index) {
            const Entry& ahead = entries[std::min(index + rows_ahead, entries.size() - 1)];
            __builtin_prefetch(&records_[ahead.offset]);
            __builtin_prefetch(&records_[ahead.offset] + Record::header_size + range.depth + word_size - 1);
            if (!work(entries[index])) {
                break;
            }
        }
    };
    range.depth += word_size;
    std::string_view shared = record_of(entries.front()).key().substr(range.depth);
    visit([&](const Entry& entry) {
        const std::string_view key = record_of(entry).key().substr(range.depth);
        if (!key.starts_with(shared)) {
            shared = {shared.begin(), std::mismatch(shared.begin(), shared.end(), key.begin(), key.end()).first};
        }
        return shared.size() >= word_size;
    });
    range.depth += shared.size() >= word_size ? shared.size() : 0;
    visit([&](Entry& entry) {
        entry = entry_at(entry.offset, range.depth);
        return true;
    });
    unsorted_.push_back(range);
}

/// Deals the range into buckets in the other array, by its highest differing bits.
void RadixSort::distribute(const Range& range, std::uint64_t differing_bits) {
    const std::span<const Entry> entries = entries_of(range);
    const int width = std::min<int>(std::bit_width(entries.size()), widest_digit);
    const int shift = std::max<int>(std::bit_width(differing_bits), width) - width;
    const std::size_t mask = (std::size_t{1} << width) - 1;

    std::array<std::size_t, 1 << widest_digit> places;
    std::fill_n(places.begin(), mask + 1, 0);
    for (const Entry& entry : entries) {
        ++places[entry.word >> shift & mask];
    }
    // From the last bucket to the first. Neighbouring small ones make one range.
    std::size_t begin = range.end;
    std::size_t small_end = range.end;
    const auto push = [&](std::size_t from, std::size_t to, bool small) {
        if (from != to) {
            unsorted_.push_back({from, to, range.depth, !range.in_scratch, small});
        }
    };
    for (std::size_t bucket = mask + 1; bucket-- > 0;) {
        const std::size_t end = std::exchange(begin, begin - places[bucket]);
        places[bucket] = begin;
        if (end - begin > few) {
            push(end, std::exchange(small_end, begin), true);
            push(begin, end, false);
        }
    }
    push(begin, small_end, true);

    Entry* const other = (range.in_scratch ? entries_ : scratch_).begin();
    for (const Entry& entry : entries) {
        other[places[entry.word >> shift & mask]++] = entry;
    }
}

} // namespace lather
