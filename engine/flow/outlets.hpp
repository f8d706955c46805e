#pragma once

#include "engine/flow/exchange.hpp"
#include "engine/flow/graph.hpp"
#include "engine/step/context.hpp"

namespace lather {

/// The hops that leave one step copy. It deals rows one by one, as Kettle does, however they are batched.
class Outlets {
public:
    Outlets(Exchange& exchange, bool deals_rows) : exchange_(exchange), deals_rows_(deals_rows) {}

    /// `queues` lead to the copies of the hop's `step`. `partitioning` is null unless rows must be partitioned anew.
    void add(const Hop& hop, const StepDefinition& step, std::vector<Exchange::QueueId> queues,
             const Partitioning* partitioning);
    bool empty() const { return outlets_.empty(); }
    /// By the index of the step that the file shows the hop leading to.
    std::optional<Target> find(std::size_t step) const;
    /// Gives one hop a layout of its own. From then on it gets only what is sent to it alone.
    void set_apart(Target target, Schema layout, const Environment& environment);
    /// Null unless the hop was set apart.
    const Schema* layout_of(const Hop& hop) const;
    std::size_t size() const { return outlets_.size(); }
    /// Finds the fields that rows are partitioned by.
    void bind(const Schema& schema, const Environment& environment);

    // Each gives the number of rows that Kettle counts as written.
    std::size_t send(const Batch& batch);
    std::size_t send_to(Target target, const Batch& batch);

private:
    struct Outlet {
        const Hop* hop;
        const StepDefinition* step;
        std::vector<Exchange::QueueId> queues;
        const Partitioning* partitioning;
        std::size_t key = 0;
        std::size_t turn = 0;
        std::optional<Schema> layout;

        void bind(const Schema& schema);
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
