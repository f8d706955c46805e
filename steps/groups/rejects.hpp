#pragma once

#include "engine/step/context.hpp"

namespace lather {

/// Gives `compute(batch, faults)`, once the rows for which that fails have been rejected and taken out of the batch.
template <class Compute> Batch compute_or_reject(Batch& batch, const Compute& compute, Context& context) {
    Faults faults;
    Batch computed = compute(batch, faults);
    if (faults.empty()) {
        return computed;
    }
    std::vector<Flag> good(batch.rows(), 1);
    std::erase_if(faults, [&](const Fault& fault) { return std::exchange(good[fault.row], 0) == 0; });
    context.reject(batch, std::move(faults));
    batch = batch.filter(good);
    return computed.filter(good);
}

} // namespace lather
