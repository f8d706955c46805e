#include "cli/kettle/pan.hpp"

#include "cli/kettle/kettle_flags.hpp"
#include "cli/kettle/run_arguments.hpp"
#include "engine/base/log_setup.hpp"
#include "engine/base/version.hpp"
#include "engine/io/file_name.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/zone.hpp"
#include "steps/builtin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace lather {
namespace {

enum ExitCode {
    succeeded = 0,
    failed = 1,
    unexpected = 2,
    not_initialised = 3,
    version_shown = 6,
    not_loaded = 7, ///< which Pan also gives after listing parameters
    unparsable = 8,
    usage_shown = 9,
};

constexpr std::array<std::string_view, 16> flags_with_value = {
    "rep", "user",        "pass",          "dir",   "trans",  "file",   "level",     "logfile",
    "log", "maxloglines", "maxlogtimeout", "param", "exprep", "replay", "runconfig", "memory"};
constexpr std::array<std::string_view, 8> switches = {"listdir", "listtrans", "listrep",  "listparam",
                                                      "norep",   "version",   "safemode", "metrics"};

constexpr std::string_view usage = R"(Usage: pan.sh -file=FILE [FLAG...] [ARGUMENT...]

  -file=FILE          the transformation to run
  -param:NAME=VALUE   the value of a named parameter
  -listparam          lists the parameters instead of running
  -level=LEVEL        Nothing, Error, Minimal, Basic, Detailed, Debug or Rowlevel
  -logfile=FILE       appends the log to this file too
  -safemode           refuses streams that merge with different field names
  -metrics            logs how long each part of the run took
  -replay=DATE        the date of the run that this one repeats, as yyyy/MM/dd HH:mm:ss
  -runconfig=NAME     Pentaho local
  -memory=SIZE        past this much, such as 512M, steps spill to disk
  -norep              ignores -rep and KETTLE_REPOSITORY
  -version            shows the version
)";

std::string time_text(Instant instant) {
    const CivilTime time = Zone::local().to_civil(instant);
    return fmt::format("{:04}/{:02}/{:02} {:02}:{:02}:{:02}.{:03}", time.year, time.month, time.day, time.hour,
                       time.minute, time.second, time.nanos / 1'000'000);
}

std::string duration_text(std::int64_t seconds) {
    const std::int64_t minutes = seconds / 60;
    if (seconds <= 60) {
        return fmt::format("{} seconds", seconds);
    }
    return fmt::format("{}{} minutes and {} seconds ({} seconds total)",
                       minutes >= 60 ? fmt::format("{} hours, ", minutes / 60) : "", minutes % 60, seconds % 60,
                       seconds);
}

/// Standard output is not to be buffered behind log lines.
void say(std::string_view line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

class Pan {
public:
    explicit Pan(KettleFlags flags)
        : flags_(std::move(flags)), level_(log_level_named(flags_.value("level")).value_or(LogLevel::Basic)) {}

    int run(const Cancellation& stop) {
        set_up_log({.like_kettle = true, .file = log_file()});
        if (flags_.is_on("version")) {
            log_.basic(fmt::format("Kettle version {}, as run by Lather {}", kettle_version, lather_version()));
            if (flags_.value("file").empty()) {
                return version_shown;
            }
        }
        if (!flags_.value("level").empty()) {
            log_.write(LogLevel::Minimal, fmt::format("Logging is at level : {}", log_level_name(level_)));
        }
        log_.write(LogLevel::Minimal, "Start of run.");
        if (needs_repository()) {
            say("ERROR: Can't connect to the repository.");
            log_.error("Lather runs files, not repositories: export the transformation, and give -norep -file=FILE");
            return not_loaded;
        }
        if (flags_.value("file").empty()) {
            say("ERROR: Pan can't continue because the transformation couldn't be loaded.");
            return not_loaded;
        }
        try {
            const Transformation transformation = Transformation::load(flags_.value("file"));
            return flags_.is_on("listparam") ? list_parameters(transformation) : execute(transformation, stop);
        } catch (const Error& error) {
            say(fmt::format("Processing has stopped because of an error: \n{}", error.what()));
            log_.error(error.what());
            return failed;
        }
    }

private:
    std::string log_file() const {
        const std::string name = flags_.value(flags_.value("logfile").empty() ? "log" : "logfile");
        // The Airflow plugin names standard output, where the lines go already.
        return name.empty() || name == "/dev/stdout" ? "" : local_path(name);
    }

    bool needs_repository() const {
        const char* const from_environment = std::getenv("KETTLE_REPOSITORY");
        const bool named = !flags_.value("rep").empty() || (from_environment && *from_environment);
        return flags_.is_on("listrep") || (named && !flags_.is_on("norep"));
    }

    int list_parameters(const Transformation& transformation) const {
        for (const NamedParameter& parameter : transformation.parameters()) {
            std::string value;
            for (const auto& [name, given] : flags_.parameters()) {
                value = name == parameter.name ? given : value;
            }
            say(fmt::format("Parameter: {}={}{} : {}", parameter.name, value,
                            parameter.default_value.empty() ? "" : ", default=" + parameter.default_value,
                            parameter.description));
        }
        return not_loaded;
    }

    RunOptions options() const {
        require_local_run_configuration(flags_.value("runconfig"));
        const std::string replay = flags_.value("replay");
        return {
            .variables = Variables::of_this_machine(),
            .parameters = flags_.parameters(),
            .arguments = flags_.arguments(),
            .replay_date = replay.empty() ? std::nullopt : std::optional(parse_replay_date(replay)),
            .level = level_,
            .memory = flags_.value("memory").empty() ? 0 : parse_memory_size(flags_.value("memory")),
            .safe_mode = flags_.is_on("safemode"),
        };
    }

    int execute(const Transformation& transformation, const Cancellation& stop) const {
        const RunResult result = Run(transformation, builtin_steps(), options()).execute(stop);
        if (result.status == RunResult::Status::NotStarted) {
            say("Unable to prepare and initialize this transformation");
            return not_initialised;
        }
        const Instant ended = current_instant();
        const std::int64_t seconds = (ended.millis - started_.millis) / 1000;
        log_.write(LogLevel::Minimal, fmt::format("Finished!\nStart={}, Stop={}\nProcessing ended after {}.",
                                                  time_text(started_), time_text(ended), duration_text(seconds)));
        const Log log = log_.about(transformation.name());
        if (flags_.is_on("metrics")) {
            log_metrics(log, result);
        }
        if (!result.errors.empty()) {
            log.write(
                LogLevel::Minimal,
                "Transformation detected one or more steps with errors.\nTransformation is killing the other steps!");
            return failed;
        }
        if (result.status == RunResult::Status::Stopped) {
            stop.check();
            return succeeded;
        }
        log.basic(" ");
        for (const auto& [step, type, count] : result.steps) {
            const std::int64_t rows = std::max(count.read, count.written);
            log.basic(fmt::format("Step {}.{} ended successfully, processed {} lines. ( {} lines/s)", step.name,
                                  step.copy, rows, seconds > 0 ? std::to_string(rows / seconds) : "-"));
        }
        return succeeded;
    }

    static void log_metrics(const Log& log, const RunResult& result) {
        const auto show = [&](const std::string& part, std::int64_t milliseconds) {
            log.write(LogLevel::Minimal, fmt::format("{} : {}ms", part, milliseconds));
        };
        show("Initialize the transformation", result.start_milliseconds);
        for (const auto& [step, type, count] : result.steps) {
            show(fmt::format("Execute step {}.{}", step.name, step.copy),
                 count.milliseconds - result.start_milliseconds);
        }
        show("Execute the transformation", result.total_milliseconds);
    }

    KettleFlags flags_;
    LogLevel level_;
    Log log_{"Pan", level_};
    Instant started_ = current_instant();
};

} // namespace

int run_pan(const std::vector<std::string>& words, const Cancellation& stop) {
    if (words.empty() || words.front() == "--help") {
        fmt::print("{}", usage);
        return words.empty() ? usage_shown : succeeded;
    }
    int on_failure = unparsable;
    try {
        Pan pan({words, flags_with_value, switches});
        on_failure = unexpected;
        return pan.run(stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        fmt::print(stderr, "ERROR: {}\n", failure.what());
        return on_failure;
    }
}

} // namespace lather
