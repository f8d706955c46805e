// What one job entry hands to the next, and a child to its caller.
#pragma once

#include "engine/data/batch.hpp"
#include "engine/step/counters.hpp"

#include <functional>

namespace lather {

class BatchStore;
class Context;
class Environment;
struct Conventions;

struct ResultFile {
    enum class Kind { General, Log, ErrorLine, Error, Warning };

    std::string path; ///< absolute, and no URL
    Kind kind = Kind::General;
    std::string parent_origin; ///< the job or transformation that added it
    std::string origin;        ///< the entry or step
    std::string comment;
    Instant added;
};

/// Kettle's code: GENERAL, LOG, ERRORLINE, ERROR or WARNING.
std::string_view result_file_code(ResultFile::Kind kind);

/// Each path once, in the order in which they were first added. Copies are cheap and independent.
class ResultFiles {
public:
    /// Takes the place of a file of the same path.
    void add(ResultFile file);
    void add(const ResultFiles& others);
    void remove_if(const std::function<bool(const ResultFile&)>& unwanted);
    std::span<const ResultFile> all() const;
    /// What was added to a copy of `earlier` to make these, if that is how they came about.
    std::optional<std::vector<ResultFile>> added_to(const ResultFiles& earlier) const;

private:
    // A loop copies and extends its files for every run, so copies share one list of additions, each up to a length.
    struct Additions;
    std::shared_ptr<Additions> additions_;
    std::size_t length_ = 0;
    mutable std::shared_ptr<const std::vector<ResultFile>> distinct_;
};

/// Rows in order. As in Kettle, they need not all have one layout. Copies are cheap and independent.
class ResultRows {
public:
    using Visit = std::function<void(const Schema&, const Batch&)>;

    /// For a few rows, which stay in memory.
    void add(Schema schema, Batch rows);
    /// For any number: it puts them in `store`, which nothing may change once other threads read the rows.
    void add(Schema schema, const std::shared_ptr<BatchStore>& store, Batch rows);
    void add(const ResultRows& others);

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    /// The first row's layout, or no fields.
    const Schema& schema() const;
    /// Shows each batch until `visit` says false, and says whether it saw them all.
    bool all_of(const std::function<bool(const Schema&, const Batch&)>& visit) const;
    void for_each_batch(const Visit& visit) const;
    /// As batches of one row.
    void for_each_row(const Visit& visit) const;

    bool operator==(const ResultRows&) const = default; ///< whether one is a copy of the other

private:
    struct Part;

    std::vector<std::shared_ptr<const Part>> parts_;
    std::size_t size_ = 0;
};

/// Kettle's Result. Copies are cheap and independent.
struct Result {
    bool succeeded = false;
    Counters counters; ///< `errors` among them
    std::int64_t deleted = 0;
    std::int64_t files_retrieved = 0;
    int exit_status = 0;
    std::int64_t entry_number = 0; ///< how many hops from the start its entry ran
    bool stopped = false;
    ResultRows rows;
    ResultFiles files;

    /// Sums the counters and joins the files, but not the rows.
    void add(const Result& other);
};

/// A row's values as Kettle's getString spells them, by their fields' masks. Null is empty.
std::vector<std::string> row_strings(const Schema& schema, const Batch& row, const Conventions& conventions);

/// A file that the step or job entry adds now. `path` may be relative, or a file: URL.
ResultFile result_file(const Environment& adder, const std::string& path, std::string comment = {},
                       ResultFile::Kind kind = ResultFile::Kind::General);

/// For a step: adds a file to the result of its transformation.
void add_result_file(Context& context, const std::string& path, std::string comment = {},
                     ResultFile::Kind kind = ResultFile::Kind::General);

} // namespace lather
