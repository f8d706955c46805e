#include "steps/joins/lookup_table.hpp"

#include <algorithm>
#include <numeric>

namespace lather {
namespace {

Batch columns_of(const Batch& batch, std::size_t first, std::size_t count) {
    const auto columns = std::span(batch.columns()).subspan(first, count);
    return {{columns.begin(), columns.end()}, batch.rows()};
}

Batch nulls_like(const Batch& layout, std::size_t rows) {
    return layout.take(RowList(rows, no_row));
}

} // namespace

LookupTable::LookupTable(const Schema& key, Batch fallback, const Schema& rows, const Conventions& conventions,
                         const Workspace& workspace)
    : workspace_(workspace), encode_(key, all_indexes(key), conventions), fallback_(std::move(fallback)),
      no_rows_(BatchBuilder(rows).finish()), types_(types_of(fallback_)), reservation_(workspace.memory),
      in_memory_(InMemory{KeyTable(encode_, workspace.memory.limit())}), on_disk_(workspace) {
    for (const Field& field : key) {
        types_.push_back(field.type);
    }
    pack_records(fallback_, nullptr, in_memory_->records);
}

void LookupTable::add_references(const Batch& keys, Batch values) {
    if (!in_memory_) {
        return add_to_disk(keys, nulls_like(no_rows_, keys.rows()), values, true);
    }
    auto& [numbers, records, offsets] = *in_memory_;
    std::size_t offset = records.size();
    values.add(keys);
    pack_records(values, nullptr, records);
    const RowList inserted = numbers.insert(keys);
    offsets.resize(numbers.size());
    for (const RowIndex number : inserted) {
        offsets[number] = offset;
        offset += Record(&records[offset]).size();
    }
    if (!reservation_.try_resize(numbers.bytes(keys.rows()) + records.bytes() + offsets.bytes())) {
        move_to_disk();
    }
}

void LookupTable::look_up(const Batch& keys, const Batch& rows, const Receiver& receive) {
    if (!in_memory_) {
        return add_to_disk(keys, rows, nulls_like(fallback_, keys.rows()), false);
    }
    fetch(in_memory_->numbers.find(keys), fallback_.width(), [&](std::size_t first, const Batch& values) {
        Batch found = rows.slice(first, values.rows());
        found.add(values);
        receive(found);
    });
}

/// Calls `receive(first, columns)` with the first `width` columns of some keys' records, a batch at a time.
void LookupTable::fetch(const RowList& numbers, std::size_t width, auto receive) const {
    // Short loops let the processor wait for many rows' memory at once.
    std::vector<Record> records(numbers.size(), Record(nullptr));
    std::transform(numbers.begin(), numbers.end(), records.begin(), [&](RowIndex number) {
        return Record(&in_memory_->records[number == no_row ? 0 : in_memory_->offsets[number]]);
    });
    const std::size_t most = workspace_.batch_bytes();
    for (std::size_t first = 0, end = 0; first < records.size(); first = end) {
        std::size_t bytes = 0;
        while (end < records.size() && bytes < most) {
            bytes += records[end++].size();
        }
        RecordBlock block(bytes, end - first);
        for (const Record record : std::span(records).subspan(first, end - first)) {
            block.add(record);
        }
        receive(first, block.unpack(std::span(types_).first(width)));
    }
}

void LookupTable::move_to_disk() {
    const std::size_t size = in_memory_->numbers.size();
    const std::size_t width = fallback_.width();
    for (std::size_t first = 0; first < size; first += workspace_.batch_rows) {
        RowList numbers(std::min(workspace_.batch_rows, size - first));
        std::iota(numbers.begin(), numbers.end(), first);
        fetch(numbers, types_.size(), [&](std::size_t /*first*/, const Batch& references) {
            add_to_disk(columns_of(references, width, types_.size() - width), nulls_like(no_rows_, references.rows()),
                        columns_of(references, 0, width), true);
        });
    }
    in_memory_.reset();
    reservation_.release();
}

void LookupTable::add_to_disk(const Batch& keys, const Batch& rows, const Batch& values, bool are_references) {
    Batch all = rows;
    all.add(values);
    all.add(Column::repeated(Type::Boolean, are_references, all.rows()));
    on_disk_.add(std::move(all), encode_(keys));
}

void LookupTable::finish(const Receiver& receive) {
    // The sort is stable, so each key's references come before its rows.
    Batch carried = fallback_;
    const std::size_t width = no_rows_.width() + fallback_.width();
    while (const std::optional<Batch> sorted = on_disk_.by_key().next()) {
        const Batch values = Batch::concatenated(
            std::vector{columns_of(*sorted, no_rows_.width(), fallback_.width()), carried, fallback_});
        const auto is_reference = (*sorted)[width].values<Flag>();
        const RowList starts = on_disk_.by_key().starts();
        RowList rows;
        RowList sources;
        RowIndex source = sorted->rows();
        for (RowIndex row = 0, next = 0; row < sorted->rows(); ++row) {
            if (next < starts.size() && starts[next] == row) {
                source = sorted->rows() + 1;
                ++next;
            }
            if (is_reference[row]) {
                source = row;
            } else {
                rows.push_back(row);
                sources.push_back(source);
            }
        }
        Batch found = columns_of(*sorted, 0, no_rows_.width()).take(rows);
        found.add(values.take(sources));
        found.add(sorted->columns().back().take(rows));
        on_disk_.give_back(found);
        carried = values.slice(source, 1).compacted();
    }
    while (const std::optional<Batch> rows = on_disk_.next()) {
        receive(*rows);
    }
}

} // namespace lather
