#pragma once

#include "engine/base/log.hpp"
#include "engine/step/entry.hpp"

namespace lather {

/// The log file that a job entry may keep of its own work.
struct EntryLogOptions {
    bool wanted = false;
    std::string name;
    std::string extension;
    bool add_date = false;
    bool add_time = false;
    bool append = false;
    bool create_folder = false;
    std::string level;

    void describe(Spec& spec);
    /// Gives `work` the log to write to. If a file is wanted, it joins the result's files however `work` ends.
    bool with_log(EntryContext& context, Result& result, const std::function<bool(const Log&)>& work) const;
};

} // namespace lather
