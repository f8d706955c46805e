#pragma once

#include "engine/database/database.hpp"

#include <functional>

namespace lather {

/// Writes `part`, whose first row is row `first` of the whole batch. It may be undone and called again with less.
using WritePart = std::function<void(const Batch& part, std::size_t first)>;

/// Inside a transaction, writes a batch in bulk with the result of writing it row by row: a part that fails is undone
/// and tried in halves, so every good row is stored, in order, and each bad one becomes a fault.
/// Unless `past_faults`, the rows after the first bad one are left unwritten. Fatal errors are thrown.
/// Queries, which leave nothing to undo, can be sifted outside a transaction too.
Faults write_sifting(Database& database, const Batch& rows, bool past_faults, const WritePart& write);

} // namespace lather
