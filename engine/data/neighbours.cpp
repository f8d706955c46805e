#include "engine/data/neighbours.hpp"

#include "engine/base/error.hpp"

#include <numeric>

namespace lather {

RowList Neighbours::starts(const Batch& batch) {
    const Keys keys = encoder_(batch);
    RowList starts(keys.size());
    std::size_t count = 0;
    for (std::size_t row = 0; row < keys.size(); ++row) {
        starts[count] = row;
        count += int(row == 0 ? keys[0] != last_key_ : keys[row] != keys[row - 1]);
    }
    starts.resize(count);
    if (count > 0) {
        last_key_ = keys[keys.size() - 1];
    }
    return starts;
}

std::vector<GroupedRows> GroupSplitter::split(const RowList& starts, std::size_t rows) {
    std::vector<GroupedRows> parts;
    if (rows == 0) {
        return parts;
    }
    const std::size_t cut = starts.empty() ? 0 : starts.back();
    if (const std::size_t begun = starts.size() + int(open_); begun > 1) {
        RowList groups(cut);
        for (const RowIndex start : std::span(starts).first(starts.size() - 1)) {
            groups[start] = int(start > 0 || open_);
        }
        std::partial_sum(groups.begin(), groups.end(), groups.begin());
        parts.push_back({0, std::move(groups), begun - 1, true});
    }
    parts.push_back({cut, RowList(rows - cut), 1, false});
    open_ = true;
    return parts;
}

Column GroupSequence::next(const RowList& starts, std::size_t rows) {
    std::vector<std::int64_t> numbers(rows);
    for (std::size_t row = 0, next = 0; row < rows; ++row) {
        if (next < starts.size() && starts[next] == row) {
            last_ = start_;
            ++next;
        } else if (__builtin_add_overflow(last_, increment_, &last_)) {
            throw ValueError("the sequence has grown too large for an Integer");
        }
        numbers[row] = last_;
    }
    return {Type::Integer, std::move(numbers)};
}

} // namespace lather
