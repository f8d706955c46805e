// For steps that cannot hand their faults to Context::emit, because their output is not one row for each row.
#pragma once

#include "engine/data/fault_order.hpp"
#include "engine/step/context.hpp"

namespace lather {

/// Rejects each row that has a fault, once, and gives a 1 for each other row.
inline std::vector<Flag> reject_faulty(const Batch& batch, Faults faults, Context& context) {
    keep_first_of_each_row(faults);
    std::vector<Flag> good(batch.rows(), 1);
    for (const Fault& fault : faults) {
        good[fault.row] = 0;
    }
    context.reject(batch, std::move(faults));
    return good;
}

/// Gives `compute(batch, faults)`, once the rows for which that fails have been rejected and taken out of the batch.
template <class Compute> Batch compute_or_reject(Batch& batch, const Compute& compute, Context& context) {
    Faults faults;
    Batch computed = compute(batch, faults);
    if (faults.empty()) {
        return computed;
    }
    const std::vector<Flag> good = reject_faulty(batch, std::move(faults), context);
    batch = batch.filter(good);
    return computed.filter(good);
}

/// Rejects each row that has a fault, and takes it off its routes.
inline void reject_from_routes(const Batch& batch, Faults faults, std::span<Route> routes, Context& context) {
    if (faults.empty()) {
        return;
    }
    const std::vector<Flag> good = reject_faulty(batch, std::move(faults), context);
    for (Route& route : routes) {
        std::erase_if(route.rows, [&](RowIndex row) { return good[row] == 0; });
    }
}

} // namespace lather
