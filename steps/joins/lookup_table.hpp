#pragma once

#include "engine/data/key_table.hpp"
#include "engine/data/records.hpp"
#include "engine/data/sorter.hpp"

#include <functional>

namespace lather {

/// Gives rows the values of the last reference row with their key.
/// References that do not fit in memory are sorted on disk together with the rows, which then come back at the end.
class LookupTable {
public:
    using Receiver = std::function<void(const Batch&)>;

    /// `fallback` is one row: the values for a key that no reference has. `rows` is the layout of the rows.
    LookupTable(const Schema& key, Batch fallback, const Schema& rows, const Conventions& conventions,
                const Workspace& workspace);

    /// Before any look_up().
    void add_references(const Batch& keys, Batch values);
    void look_up(const Batch& keys, const Batch& rows, const Receiver& receive);
    void finish(const Receiver& receive);

private:
    struct InMemory {
        KeyTable numbers;
        PageVector<char> records;        ///< the fallback, then each reference's values and key
        PageVector<std::size_t> offsets; ///< of each key's last record
    };

    void fetch(const RowList& numbers, std::size_t width, auto receive) const;
    void move_to_disk();
    void add_to_disk(const Batch& keys, const Batch& rows, const Batch& values, bool are_references);

    Workspace workspace_;
    KeyEncoder encode_;
    Batch fallback_;
    Batch no_rows_;
    std::vector<Type> types_; ///< of the values, then of the key
    Reservation reservation_;
    std::optional<InMemory> in_memory_;
    Detour on_disk_; ///< a row's columns, the values, and whether it is a reference
};

} // namespace lather
