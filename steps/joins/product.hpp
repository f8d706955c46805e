#pragma once

#include "engine/data/spill.hpp"
#include "engine/data/workspace.hpp"

#include <functional>

namespace lather {

/// Every combination of one row from each of some piles, which may lie on disk. The last pile's rows change fastest.
class Product {
public:
    using Receiver = std::function<void(const Batch&)>;

    explicit Product(const Workspace& workspace) : workspace_(workspace) {}

    void add_pile();
    /// To the latest pile.
    void add(const Batch& rows);

    /// Gives each of `rows` with every combination after it, a batch at a time.
    void multiply(const Batch& rows, const Receiver& receive);

private:
    void store_loose();
    void multiply(const Batch& rows, std::size_t pile, const Receiver& receive) const;

    Workspace workspace_;
    std::deque<BatchStore> piles_;
    std::vector<Batch> loose_; ///< small batches of the latest pile, to be stored as one
    std::size_t loose_rows_ = 0;
    std::size_t loose_bytes_ = 0;
};

} // namespace lather
