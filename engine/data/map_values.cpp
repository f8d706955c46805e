#include "engine/data/map_values.hpp"

namespace lather {

std::vector<Flag> nulls_of_any(std::initializer_list<const Column*> columns) {
    std::vector<Flag> nulls;
    for (const Column* column : columns) {
        const std::span<const Flag> own = column->null_flags();
        nulls.resize(std::max(nulls.size(), own.size()));
        for (std::size_t row = 0; row < own.size(); ++row) {
            nulls[row] |= own[row];
        }
    }
    return nulls;
}

} // namespace lather
