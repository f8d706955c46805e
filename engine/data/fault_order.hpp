#pragma once

#include "engine/data/faults.hpp"

#include <algorithm>

namespace lather {

/// Leaves each row's first fault, in the order of the rows.
inline void keep_first_of_each_row(Faults& faults) {
    std::ranges::stable_sort(faults, {}, &Fault::row);
    const auto same_row = [](const Fault& left, const Fault& right) { return left.row == right.row; };
    faults.erase(std::unique(faults.begin(), faults.end(), same_row), faults.end());
}

/// A 1 for each of `rows` rows that has no fault.
inline std::vector<Flag> sound_rows(std::size_t rows, const Faults& faults) {
    std::vector<Flag> sound(rows, 1);
    for (const Fault& fault : faults) {
        sound[fault.row] = 0;
    }
    return sound;
}

} // namespace lather
