// What the steps that run a user's statements have in common.
#pragma once

#include "steps/database/writer_step.hpp"

namespace lather {

/// The fields that say how many rows a script changed.
struct CountFields {
    std::string updated;
    std::string inserted;
    std::string deleted;
    std::string read;

    void describe(Spec& spec);
    Schema layout(const Conventions& conventions) const;
};

/// How many rows were changed for each incoming row.
class ChangeCounts {
public:
    explicit ChangeCounts(std::size_t rows) : updated_(rows), inserted_(rows), deleted_(rows), read_(rows) {}

    /// Runs the statements of `script`, or all of it as one, and counts them for `row`.
    void run(Database& database, std::string_view script, bool as_one, std::size_t row);
    /// Counts what a statement with this first keyword did.
    void add(std::string_view keyword, std::size_t row, std::int64_t count);
    Batch values(const CountFields& fields) const;

private:
    std::vector<std::int64_t> updated_;
    std::vector<std::int64_t> inserted_;
    std::vector<std::int64_t> deleted_;
    std::vector<std::int64_t> read_;
};

/// Whether a script does nothing but change rows, so that it can run in a transaction.
bool only_changes_rows(std::string_view script, DatabaseKind kind);

} // namespace lather
