#include "engine/database/sift.hpp"

#include <algorithm>

namespace lather {
namespace {

/// Gives the reason if the part was refused and undone.
std::optional<std::string> attempt(Database& database, const Batch& part, std::size_t first, const WritePart& write) {
    std::string reason;
    database.savepoint();
    try {
        write(part, first);
        database.release_savepoint();
        return std::nullopt;
    } catch (const DatabaseError& error) {
        if (error.fatal) {
            throw;
        }
        reason = error.what();
    } catch (const ValueError& error) {
        reason = error.what();
    }
    database.rollback_to_savepoint();
    return reason;
}

} // namespace

Faults write_sifting(Database& database, const Batch& rows, bool past_faults, const WritePart& write) {
    Faults faults;
    std::size_t stride = rows.rows();
    for (std::size_t first = 0; first < rows.rows() && (past_faults || faults.empty());) {
        const std::size_t size = std::min(stride, rows.rows() - first);
        std::optional<std::string> refusal = attempt(database, rows.slice(first, size), first, write);
        if (!refusal) {
            first += size;
            stride = size * 2;
        } else if (size > 1) {
            stride = size / 2;
        } else {
            faults.push_back({first++, {}, std::move(*refusal)});
        }
    }
    return faults;
}

} // namespace lather
