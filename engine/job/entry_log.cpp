#include "engine/job/entry_log.hpp"

#include "engine/base/log_copy.hpp"
#include "engine/base/log_setup.hpp"
#include "engine/base/variables.hpp"
#include "engine/io/file_actions.hpp"
#include "engine/io/paths.hpp"

#include <fmt/chrono.h>

namespace lather {

void EntryLogOptions::describe(Spec& spec) {
    spec.flag("set_logfile", wanted, "Writes the entry's log to a file too, and adds the file to the result.");
    spec.text("logfile", name, "The log file's path, without extension. It takes variables.");
    spec.text("logext", extension, "The log file's extension.");
    spec.flag("add_date", add_date, "Adds _yyyyMMdd to the log file's name.");
    spec.flag("add_time", add_time, "Adds _HHmmss to the log file's name.");
    spec.flag("set_append_logfile", append, "Appends to the log file.");
    spec.flag("create_parent_folder", create_folder, "Makes the log file's folder.");
    spec.text("loglevel", level, "With a log file, the entry's log level.");
}

bool EntryLogOptions::with_log(EntryContext& context, Result& result,
                               const std::function<bool(const Log&)>& work) const {
    if (!wanted) {
        return work(context.log());
    }
    if (name.empty()) {
        throw Error("a log file is asked for, but has no name");
    }
    const std::tm now = fmt::localtime(std::time(nullptr));
    const std::string path = absolute_path(context.variables().expand_all(
        name + (add_date ? fmt::format("_{:%Y%m%d}", now) : "") + (add_time ? fmt::format("_{:%H%M%S}", now) : "") +
        (extension.empty() ? "" : "." + extension)));
    if (create_folder) {
        create_folders(parent_folder(path));
    }
    const auto file = std::make_shared<LogFile>(path, append);
    const auto add_to_result = [&] { result.files.add(result_file(context, path, {}, ResultFile::Kind::Log)); };
    const Log log = context.log().at_level(log_level_named(level).value_or(LogLevel::Basic));
    bool succeeded = false;
    try {
        succeeded = work(log.copied_to(file));
    } catch (const Error& error) {
        // The engine logs it too, but to the job's log alone.
        file->add(fmt::format("{:%Y/%m/%d %H:%M:%S} - {} - ERROR: {}\n", fmt::localtime(std::time(nullptr)),
                              context.identity().name, error.what()));
        add_to_result();
        throw;
    }
    add_to_result();
    file->require_written();
    return succeeded;
}

} // namespace lather
