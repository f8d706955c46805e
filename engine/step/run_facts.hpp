#pragma once

#include "engine/document/node.hpp"
#include "engine/value/type.hpp"

#include <memory>

namespace lather {

/// What is the same for every step of one transformation, or every entry of one job.
struct RunFacts {
    std::string name;
    std::string file; ///< its absolute path, or empty
    /// The root element, with the connections and partition schemas of shared.xml added.
    std::shared_ptr<const Node> document;
    std::vector<std::string> arguments;
    Instant started;
    Instant replay_date; ///< `started`, unless an earlier run is replayed
    /// What incremental loads read from the transformation's log table.
    std::int64_t batch_id = 0;
    Instant range_start;
    Instant range_end;
    bool transactional = false; ///< all database work is one transaction for each connection
    bool spliced = false;       ///< steps of other documents take part in the run, through a Mapping
    bool checking = false;      ///< steps are only bound, so an unset variable is no fault
};

} // namespace lather
