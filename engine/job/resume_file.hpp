#pragma once

#include "engine/flow/run_options.hpp"
#include "engine/job/job.hpp"
#include "engine/job/progress.hpp"

namespace lather {

/// Keeps a job's progress on disk, in a folder that only the user can read, so that a later process can resume it.
/// There is one for each job and command line. A job runs on, with a warning, where none can be written.
class ResumeFile final : public ProgressKeeper {
public:
    enum class Start { Afresh, Resume };

    /// To resume, `options` with no parameters and no arguments get those of the job's latest unfinished run.
    /// Throws Error if there is nothing to resume. `repository` is the name of the one that is open.
    ResumeFile(const Job& job, RunOptions& options, Start start, const std::string& repository = {});
    ~ResumeFile() override;

    /// Whether there is anything to resume from.
    bool is_kept() const;
    /// For a job that has succeeded.
    void discard();

private:
    void save() noexcept override;

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lather
