#pragma once

#include "engine/database/keyed_table.hpp"
#include "engine/step/step.hpp"

namespace lather {

/// The next `count` values of a sequence, in order.
std::vector<std::int64_t> sequence_values(Database& database, std::string_view schema, std::string_view sequence,
                                          std::size_t count);

/// Where the technical keys of a dimension come from.
struct KeySource {
    enum class Method : std::uint8_t { Unstated, TableMaximum, Sequence, Generated };

    std::string column;
    Method stated = Method::Unstated;
    bool generated = true;
    std::string sequence;

    void describe(Spec& spec);
    Method method() const;

    /// Inserts rows, each with a new key, and gives those keys. `table` inserts every column but the key's.
    Column insert(Database& database, const KeyedTable& table, const ColumnInfo& key, std::string_view schema,
                  const Batch& rows, const Environment& environment) const;
};

} // namespace lather
