// Groups of neighbouring rows with equal keys, which may reach over any number of batches.
#pragma once

#include "engine/data/keys.hpp"

namespace lather {

/// Finds where groups start.
class Neighbours {
public:
    explicit Neighbours(KeyEncoder encoder) : encoder_(std::move(encoder)) {}

    /// The rows of the next batch whose key differs from that of the row before. The very first row is one.
    RowList starts(const Batch& batch);

private:
    KeyEncoder encoder_;
    std::optional<std::string> last_key_;
};

/// Some rows of a batch, each with the number of its group.
struct GroupedRows {
    std::size_t first = 0;
    RowList groups;
    std::size_t group_count = 0;
    bool complete = false; ///< all groups so far have ended, and numbering starts again at 0

    Batch of(const Batch& batch) const { return batch.slice(first, groups.size()); }
};

/// Cuts each batch before its last group, so that a step can deal with all complete groups at once.
class GroupSplitter {
public:
    /// Up to two parts. A complete one may have no rows.
    std::vector<GroupedRows> split(const RowList& starts, std::size_t rows);
    /// Whether any row came, so that a group is open.
    bool open() const { return open_; }

private:
    bool open_ = false;
};

/// Numbers the rows of each group.
class GroupSequence {
public:
    GroupSequence(std::int64_t start, std::int64_t increment) : start_(start), increment_(increment) {}

    /// For the next batch. Throws ValueError if a number is too large for an Integer.
    Column next(const RowList& starts, std::size_t rows);

private:
    std::int64_t start_;
    std::int64_t increment_;
    std::int64_t last_ = 0;
};

} // namespace lather
