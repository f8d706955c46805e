// Kettle's Pan and Kitchen: their flags, their log lines and their exit codes.
#pragma once

#include "cli/kettle/kettle_flags.hpp"
#include "engine/flow/run_options.hpp"
#include "engine/value/calendar.hpp"

namespace lather {

int run_pan(const std::vector<std::string>& words, const Cancellation& stop);
int run_kitchen(const std::vector<std::string>& words, const Cancellation& stop);

/// What the two have in common.
class Launcher {
public:
    enum ExitCode {
        succeeded = 0,
        failed = 1,
        unexpected = 2,
        not_initialised = 3,
        version_shown = 6,
        not_loaded = 7, ///< which they also give after listing parameters
        unparsable = 8,
        usage_shown = 9,
    };

    struct Traits {
        std::string name;
        DocumentKind kind;
        std::vector<std::string_view> own_flags; ///< that take a value
        std::vector<std::string_view> own_switches;
        std::string_view own_usage;
    };

    explicit Launcher(Traits traits) : traits_(std::move(traits)) {}
    virtual ~Launcher() = default;

    /// Gives the exit code.
    int run(const std::vector<std::string>& words, const Cancellation& stop);

protected:
    /// An Error that it throws counts as one in loading.
    virtual int execute(const StoredDocument& stored, RunOptions options, const Cancellation& stop) = 0;

    const KettleFlags& flags() const { return flags_.value(); }
    const Log& log() const { return log_; }
    /// Logs the closing lines, and gives the seconds that the run took.
    std::int64_t log_end() const;
    /// A line on standard output that is no log line.
    static void say(std::string_view line);

private:
    int launch(const Cancellation& stop);
    std::string usage() const;
    std::string log_file() const;
    RunOptions options() const;
    int list_parameters(const Definition& definition) const;
    int refuse_to_continue() const;

    Traits traits_;
    std::optional<KettleFlags> flags_;
    Log log_{traits_.name};
    Instant started_ = current_instant();
};

} // namespace lather
