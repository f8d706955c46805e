#include "engine/flow/outlets.hpp"

#include "engine/base/text.hpp"
#include "engine/flow/partitioner.hpp"

#include <algorithm>

namespace lather {

void Outlets::add(const Hop& hop, const StepDefinition& step, std::vector<Exchange::QueueId> queues,
                  const Partitioning* partitioning) {
    all_queues_.insert(all_queues_.end(), queues.begin(), queues.end());
    partitions_ = partitions_ || partitioning;
    outlets_.push_back({&hop, &step, std::move(queues), partitioning});
}

std::optional<Target> Outlets::find(std::size_t step) const {
    for (std::size_t id = 0; id < outlets_.size(); ++id) {
        if (outlets_[id].hop->drawn_to.value_or(outlets_[id].hop->to) == step) {
            return Target{id};
        }
    }
    return std::nullopt;
}

void Outlets::set_apart(Target target, Schema layout, const Environment& environment) {
    environment_ = &environment;
    Outlet& outlet = outlets_.at(target.id);
    outlet.bind(layout);
    outlet.layout = std::move(layout);
    std::erase_if(all_queues_, [&](Exchange::QueueId queue) { return std::ranges::count(outlet.queues, queue) > 0; });
}

const Schema* Outlets::layout_of(const Hop& hop) const {
    const auto outlet = std::ranges::find(outlets_, &hop, &Outlet::hop);
    return outlet != outlets_.end() && outlet->layout ? &*outlet->layout : nullptr;
}

void Outlets::Outlet::bind(const Schema& schema) {
    if (partitioning && partitioning->method == Partitioning::Method::Remainder) {
        key = within("partitioning for step " + in_quotes(step->name),
                     [&] { return schema.index_of(partitioning->field); });
    }
}

void Outlets::bind(const Schema& schema, const Environment& environment) {
    environment_ = &environment;
    for (Outlet& outlet : outlets_) {
        if (!outlet.layout) {
            outlet.bind(schema);
        }
    }
}

std::size_t Outlets::send(const Batch& batch) {
    if (all_queues_.empty()) {
        return batch.rows();
    }
    // As in Kettle, once a next step is partitioned, every next step gets every row.
    if (deals_rows_ && !partitions_) {
        deal(batch, all_queues_, turn_);
        return batch.rows();
    }
    std::size_t written = 0;
    for (std::size_t id = 0; id < outlets_.size(); ++id) {
        written += outlets_[id].layout ? 0 : send_to({id}, batch);
    }
    return written;
}

std::size_t Outlets::send_to(Target target, const Batch& batch) {
    Outlet& outlet = outlets_.at(target.id);
    if (outlet.partitioning && outlet.partitioning->method == Partitioning::Method::Remainder) {
        send_shares(batch, outlet.queues,
                    rows_by_remainder(environment_->nulls_of(batch[outlet.key]), outlet.queues.size()));
        return batch.rows();
    }
    if (deals_rows_ && !outlet.partitioning) {
        deal(batch, outlet.queues, outlet.turn);
        return batch.rows();
    }
    for (const Exchange::QueueId queue : outlet.queues) {
        exchange_.push(queue, batch);
    }
    return batch.rows() * outlet.queues.size();
}

void Outlets::deal(const Batch& batch, std::span<const Exchange::QueueId> queues, std::size_t& turn) {
    if (queues.size() == 1) {
        exchange_.push(queues.front(), batch);
        return;
    }
    std::vector<RowList> shares(queues.size());
    for (RowIndex row = 0; row < batch.rows(); ++row) {
        shares[turn].push_back(row);
        turn = turn + 1 == queues.size() ? 0 : turn + 1;
    }
    send_shares(batch, queues, shares);
}

void Outlets::send_shares(const Batch& batch, std::span<const Exchange::QueueId> queues,
                          std::span<const RowList> shares) {
    for (std::size_t index = 0; index < queues.size(); ++index) {
        if (!shares[index].empty()) {
            exchange_.push(queues[index], batch.take(shares[index]));
        }
    }
}

} // namespace lather
