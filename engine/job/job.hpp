#pragma once

#include "engine/flow/definition.hpp"

namespace lather {

struct JobHop {
    enum class When { Always, Success, Failure };

    std::size_t to = 0; ///< an index of Job::entries
    When when = When::Always;
};

/// An entry that the start leads to.
struct JobEntry {
    std::string name;
    int copy = 0; ///< one entry may be drawn several times, with hops of its own each time
    std::string type;
    const Node* element = nullptr;
    bool parallel = false;    ///< the entries that follow run at the same time
    std::vector<JobHop> hops; ///< enabled, in the file's order
    bool doomed = false;      ///< it is an Abort, or only prepares for one
};

class Job : public Definition {
public:
    /// Throws Refusal for another kind of document, and for unsound hops.
    explicit Job(StoredDocument stored);

    /// The start is the first, and each other comes after one that leads to it.
    const std::vector<JobEntry>& entries() const { return entries_; }
    /// Null if there is none.
    const JobEntry* find(std::string_view name, int copy) const;
    bool repeats() const { return repeats_; }
    const std::vector<Problem>& warnings() const { return warnings_; }

private:
    std::vector<JobEntry> entries_;
    bool repeats_ = false;
    std::vector<Problem> warnings_;
};

} // namespace lather
