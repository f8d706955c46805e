#pragma once

#include "engine/step/context.hpp"

#include <algorithm>

namespace lather {

/// For steps that route rows: rejects each row that has a fault, once, and takes it off its routes.
inline void reject_from_routes(const Batch& batch, Faults faults, std::span<Route> routes, Context& context) {
    if (faults.empty()) {
        return;
    }
    std::vector<Flag> failed(batch.rows());
    std::erase_if(faults, [&](const Fault& fault) { return std::exchange(failed[fault.row], 1) != 0; });
    context.reject(batch, std::move(faults));
    for (Route& route : routes) {
        std::erase_if(route.rows, [&](RowIndex row) { return failed[row] != 0; });
    }
}

} // namespace lather
