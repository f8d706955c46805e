#include "engine/database/sift.hpp"

#include "engine/database/drivers.hpp"

#include <algorithm>

namespace lather {

Faults write_sifting(Database& database, const Batch& rows, bool past_faults, const WritePart& write) {
    Faults faults;
    std::size_t stride = rows.rows();
    for (std::size_t first = 0; first < rows.rows() && (past_faults || faults.empty());) {
        const std::size_t size = std::min(stride, rows.rows() - first);
        std::optional<Rejection> refusal = database.attempt([&] { write(rows.slice(first, size), first); });
        if (!refusal) {
            first += size;
            stride = size * 2;
        } else if (size == 1) {
            faults.push_back({first++, {}, std::move(refusal->reason)});
        } else if (refusal->undone) {
            stride = size / 2;
        } else {
            throw fatal_error(refusal->reason + " (the table has no transactions, so the rows before that one stay)");
        }
    }
    return faults;
}

} // namespace lather
