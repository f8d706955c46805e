#include "cli/kettle/launcher.hpp"

#include "cli/kettle/repository_flags.hpp"
#include "cli/kettle/run_arguments.hpp"
#include "engine/base/log_setup.hpp"
#include "engine/base/text.hpp"
#include "engine/base/version.hpp"
#include "engine/io/file_name.hpp"
#include "engine/io/path_map.hpp"
#include "engine/repository/tables.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

std::string time_text(Instant instant) {
    return kettle_time_text(Zone::local().to_civil(instant));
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

std::string_view noun(DocumentKind kind) {
    return kind == DocumentKind::Job ? "job" : "transformation";
}

} // namespace

int Launcher::run(const std::vector<std::string>& words, const Cancellation& stop) {
    if (words.empty() || words.front() == "--help") {
        fmt::print("{}", usage());
        return words.empty() ? usage_shown : succeeded;
    }
    std::vector<std::string_view> with_value = traits_.own_flags;
    with_value.insert(with_value.end(), {"rep", "user", "pass", "dir", "file", "level", "logfile", "log", "maxloglines",
                                         "maxlogtimeout", "param", "replay", "runconfig", "memory", "map-path"});
    std::vector<std::string_view> switches = traits_.own_switches;
    switches.insert(switches.end(), {"listdir", "listrep", "listparam", "norep", "version", "safemode"});
    try {
        flags_.emplace(words, with_value, switches);
        return launch(stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        fmt::print(stderr, "ERROR: {}\n", failure.what());
        return flags_ ? unexpected : unparsable;
    }
}

int Launcher::launch(const Cancellation& stop) {
    log_ = log_.at_level(log_level_named(flags().value("level")).value_or(LogLevel::Basic));
    set_up_log({.like_kettle = true, .file = log_file()});
    if (flags().is_on("version")) {
        log_.basic(fmt::format("Kettle version {}, as run by Lather {}", kettle_version, lather_version()));
        if (flags().value("file").empty()) {
            return version_shown;
        }
    }
    if (!flags().value("level").empty()) {
        log_.write(LogLevel::Minimal, fmt::format("Logging is at level : {}", log_level_name(log_.level())));
    }
    log_.write(LogLevel::Minimal, "Start of run.");
    RepositoryFlags repository(flags(), traits_.kind);
    try {
        repository.connect(log_, stop);
    } catch (const Error& error) {
        say("ERROR: Can't connect to the repository.");
        log_.error(error.what());
        return not_loaded;
    }
    try {
        add_path_mappings(flags().value("map-path"));
        std::optional<StoredDocument> stored = repository.named_document();
        if (!stored && !flags().value("file").empty()) {
            stored = load_stored(flags().value("file"));
        }
        const bool answered = repository.list_or_export(stop);
        if (!stored) {
            return answered ? succeeded : refuse_to_continue();
        }
        if (flags().is_on("listparam")) {
            return list_parameters({traits_.kind, *stored});
        }
        RunOptions chosen = options();
        chosen.library = repository.library();
        return execute(*stored, std::move(chosen), stop);
    } catch (const Error& error) {
        const bool is_job = traits_.kind == DocumentKind::Job;
        say(fmt::format("Processing {} because of an error: \n{}", is_job ? "stopped" : "has stopped", error.what()));
        log_.error(error.what());
        return is_job ? refuse_to_continue() : failed;
    }
}

int Launcher::refuse_to_continue() const {
    say(fmt::format("ERROR: {} can't continue because the {} couldn't be loaded.", traits_.name, noun(traits_.kind)));
    return not_loaded;
}

std::string Launcher::usage() const {
    return fmt::format(R"(Usage: {}.sh -file=FILE [FLAG...] [ARGUMENT...]

  -file=FILE          the {} to run
  -param:NAME=VALUE   the value of a named parameter
  -listparam          lists the parameters instead of running
  -level=LEVEL        Nothing, Error, Minimal, Basic, Detailed, Debug or Rowlevel
  -logfile=FILE       appends the log to this file too
  -safemode           refuses streams that merge with different field names
{}
  -replay=DATE        the date of the run that this one repeats, as yyyy/MM/dd HH:mm:ss
  -runconfig=NAME     Pentaho local
  -memory=SIZE        past this much, such as 512M, steps spill to disk
  -map-path=FROM=TO   redirects paths such as C:/etl; several have ; between them
  -rep=NAME           a repository of repositories.xml, with -user=NAME and -pass=PASSWORD
  -dir=DIRECTORY      a directory in it
  -listrep, -listdir  lists the repositories, or the directories in -dir
  -norep              ignores -rep and KETTLE_REPOSITORY
  -version            shows the version
)",
                       ascii_lower(traits_.name), noun(traits_.kind), traits_.own_usage);
}

std::string Launcher::log_file() const {
    const std::string name = flags().value(flags().value("logfile").empty() ? "log" : "logfile");
    // The Airflow plugin names standard output, where the lines go already.
    return name.empty() || name == "/dev/stdout" ? "" : local_path(name);
}

RunOptions Launcher::options() const {
    require_local_run_configuration(flags().value("runconfig"));
    const std::string replay = flags().value("replay");
    return {
        .variables = Variables::of_this_machine(),
        .parameters = flags().parameters(),
        .arguments = flags().arguments(),
        .replay_date = replay.empty() ? std::nullopt : std::optional(parse_replay_date(replay)),
        .level = log_.level(),
        .memory = flags().value("memory").empty() ? 0 : parse_memory_size(flags().value("memory")),
        .safe_mode = flags().is_on("safemode"),
    };
}

int Launcher::list_parameters(const Definition& definition) const {
    for (const NamedParameter& parameter : definition.parameters()) {
        std::string value;
        for (const auto& [name, given] : flags().parameters()) {
            value = name == parameter.name ? given : value;
        }
        say(fmt::format("Parameter: {}={}{} : {}", parameter.name, value,
                        parameter.default_value.empty() ? "" : ", default=" + parameter.default_value,
                        parameter.description));
    }
    return not_loaded;
}

std::int64_t Launcher::log_end() const {
    const Instant ended = current_instant();
    const std::int64_t seconds = (ended.millis - started_.millis) / 1000;
    log_.write(LogLevel::Minimal, fmt::format("Finished!\nStart={}, Stop={}\nProcessing ended after {}.",
                                              time_text(started_), time_text(ended), duration_text(seconds)));
    return seconds;
}

void Launcher::say(std::string_view line) {
    fmt::print("{}\n", line);
    std::fflush(stdout); // it is not to wait behind log lines
}

} // namespace lather
