#pragma once

#include "engine/base/words.hpp"
#include "engine/data/batch.hpp"
#include "engine/value/order.hpp"

namespace lather {

/// For each row of a batch, bytes that compare as the row's key fields do. No key is the beginning of another,
/// and a word may be loaded from anywhere in one.
class Keys {
public:
    std::size_t size() const { return offsets_.size() - 1; }
    std::size_t bytes() const { return offsets_.back(); }
    std::string_view operator[](std::size_t row) const {
        return {bytes_.get() + offsets_[row], offsets_[row + 1] - offsets_[row]};
    }

private:
    friend class KeyEncoder;

    std::unique_ptr<char[]> bytes_;
    std::vector<std::size_t> offsets_{0};
};

/// The eight bytes of a key from `depth` on, as a number with their order.
inline std::uint64_t key_word(std::string_view key, std::size_t depth = 0) {
    return __builtin_bswap64(load_word(key.data() + depth, key.size() - depth));
}

/// Makes Keys that follow each field's Ordering. Nulls come first, or last when descending. Safe on any thread.
class KeyEncoder {
public:
    KeyEncoder(const Schema& schema, const std::vector<std::size_t>& indexes, const Conventions& conventions);

    Keys operator()(const Batch& batch) const;
    /// Which column is the key, if that is one Integer.
    std::optional<std::size_t> lone_integer() const;

private:
    struct Part {
        std::size_t index;
        Type type;
        bool descending;
        ValueOrder order;
    };

    std::vector<Part> parts_;
};

/// 0, 1, 2 and so on: the indexes of a key of all fields.
std::vector<std::size_t> all_indexes(const Schema& schema);
/// With no Ordering, for steps that match keys exactly whatever an earlier sort did.
Schema without_ordering(Schema schema);
/// For keys of numbers that a step makes itself, in the first column of a batch.
KeyEncoder number_encoder();

} // namespace lather
