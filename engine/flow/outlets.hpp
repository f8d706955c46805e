#pragma once

#include "engine/flow/exchange.hpp"
#include "engine/flow/transformation.hpp"
#include "engine/step/context.hpp"

namespace lather {

/// The hops that leave one step copy. It deals rows one by one, as Kettle does, however they are batched.
class Outlets {
public:
    Outlets(Exchange& exchange, bool deals_rows) : exchange_(exchange), deals_rows_(deals_rows) {}

    /// `queues` lead to the copies of `step`. `partitioning` is null unless rows must be partitioned anew.
    void add(const StepDefinition& step, std::vector<Exchange::QueueId> queues, const Partitioning* partitioning);
    bool empty() const { return outlets_.empty(); }
    std::optional<Target> find(const StepDefinition& step) const;
    /// Finds the fields that rows are partitioned by.
    void bind(const Schema& schema, const Environment& environment);

    // Each gives the number of rows that Kettle counts as written.
    std::size_t send(const Batch& batch);
    std::size_t send_to(Target target, const Batch& batch);

private:
    struct Outlet {
        const StepDefinition* step;
        std::vector<Exchange::QueueId> queues;
        const Partitioning* partitioning;
        std::size_t key = 0;
        std::size_t turn = 0;
    };

    void deal(const Batch& batch, std::span<const Exchange::QueueId> queues, std::size_t& turn);
    void send_shares(const Batch& batch, std::span<const Exchange::QueueId> queues, std::span<const RowList> shares);

    Exchange& exchange_;
    const Environment* environment_ = nullptr;
    bool deals_rows_;
    bool partitions_ = false;
    std::vector<Outlet> outlets_;
    std::vector<Exchange::QueueId> all_queues_;
    std::size_t turn_ = 0;
};

} // namespace lather
