#include "steps/joins/product.hpp"

#include <algorithm>
#include <numeric>

namespace lather {
namespace {

/// Each row of `left` beside each of `right`.
Batch cross(const Batch& left, const Batch& right) {
    RowList lefts(left.rows() * right.rows());
    RowList rights(lefts.size());
    for (std::size_t row = 0; row < left.rows(); ++row) {
        std::fill_n(&lefts[row * right.rows()], right.rows(), row);
        std::iota(&rights[row * right.rows()], &rights[row * right.rows()] + right.rows(), 0);
    }
    Batch crossed = right.rows() == 1 ? left : left.take(lefts);
    crossed.add(left.rows() == 1 ? right : right.take(rights));
    return crossed;
}

} // namespace

void Product::add_pile() {
    store_loose();
    piles_.emplace_back(workspace_.memory);
}

void Product::add(const Batch& rows) {
    if (rows.empty()) {
        return;
    }
    loose_rows_ += rows.rows();
    loose_bytes_ += loose_.emplace_back(rows.compacted()).bytes();
    if (loose_rows_ >= workspace_.batch_rows || loose_bytes_ >= workspace_.batch_bytes()) {
        store_loose();
    }
}

void Product::store_loose() {
    if (!loose_.empty()) {
        piles_.back().push(loose_.size() == 1 ? loose_.front() : Batch::concatenated(loose_).compacted());
        loose_.clear();
        loose_rows_ = loose_bytes_ = 0;
    }
}

void Product::multiply(const Batch& rows, const Receiver& receive) {
    store_loose();
    if (std::none_of(piles_.begin(), piles_.end(), [](const BatchStore& pile) { return pile.empty(); })) {
        multiply(rows, 0, receive);
    }
}

void Product::multiply(const Batch& rows, std::size_t pile, const Receiver& receive) const {
    workspace_.cancellation.check();
    if (pile == piles_.size()) {
        return receive(rows);
    }
    if (piles_[pile].size() == 1) {
        const Batch all = piles_[pile].at(0);
        const std::size_t step = std::max<std::size_t>(workspace_.batch_rows / all.rows(), 1);
        for (std::size_t row = 0; row < rows.rows(); row += step) {
            multiply(cross(rows.slice(row, std::min(step, rows.rows() - row)), all), pile + 1, receive);
        }
        return;
    }
    for (std::size_t row = 0; row < rows.rows(); ++row) {
        for (std::size_t part = 0; part < piles_[pile].size(); ++part) {
            multiply(cross(rows.slice(row, 1), piles_[pile].at(part)), pile + 1, receive);
        }
    }
}

} // namespace lather
