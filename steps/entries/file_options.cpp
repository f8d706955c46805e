#include "steps/entries/file_options.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/date_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {

void location_if(bool used, Spec& spec, std::string_view path, std::string& value, std::string_view help) {
    spec.text(path, value, help, used ? Spec::Kind::Location : Spec::Kind::Expanded);
}

std::string require_folder(std::string_view name, bool may_create) {
    if (trimmed(name).empty()) {
        throw Error("the folder's name is empty");
    }
    std::string path = absolute_path(name);
    const FileStatus status = status_of(path);
    if (!status.exists() && may_create) {
        create_folders(path);
    } else if (!status.is_folder()) {
        throw Error(status.exists() ? path + " is no folder" : fmt::format("the folder {} does not exist", path));
    }
    return path;
}

std::string path_to_delete(std::string_view name, const Environment& environment) {
    const Variables& variables = environment.variables();
    const std::string expanded = variables.expand_all(name);
    if (trimmed(expanded).empty()) {
        return {};
    }
    std::string written(name.substr(name.starts_with("file:") ? 5 : 0));
    std::ranges::replace(written, '\\', '/');
    std::vector<std::string_view> parts = split(written, '/');
    std::erase(parts, "");
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if ((index == 0 || index + 1 == parts.size()) && trimmed(variables.expand_all(parts[index])).empty()) {
            throw Error(fmt::format("{} is empty, so nothing is deleted for {}", parts[index], in_quotes(name)));
        }
    }
    return absolute_path(expanded);
}

std::string unique_path(const std::string& path, const Environment& environment) {
    const NameStamp stamp{.adds_date = true, .adds_time = true, .before_extension = true};
    for (Instant time = current_instant();; ++time.millis) {
        if (std::string candidate = stamp.stamped(path, environment, time); !status_of(candidate).exists()) {
            return candidate;
        }
    }
}

void write_whole_file(const std::string& path, FileJournal::Mode mode, const Environment& environment,
                      const std::function<void(OutputFile&)>& write) {
    FileJournal journal(environment.cancellation());
    const std::unique_ptr<OutputFile> file = journal.open(path, mode);
    write(*file);
    file->finish();
    journal.commit();
}

void NameStamp::describe(Spec& spec, const Paths& paths) {
    spec.flag(paths.date, adds_date, "Adds the date to the name, as _yyyyMMdd.");
    spec.flag(paths.time, adds_time, "Adds the time, as _HHmmssSSS.");
    spec.flag(paths.own, adds_own, "Adds the date and time in a mask of your own instead.");
    spec.expanded(paths.mask, mask, "That mask.");
    if (paths.before_extension.empty()) {
        before_extension = true;
    } else {
        spec.flag(paths.before_extension, before_extension, "Adds them before the extension, and not after it.");
    }
}

std::string NameStamp::stamped(std::string path, const Environment& environment, std::optional<Instant> time) const {
    const std::string chosen =
        adds_own && !mask.empty() ? mask : std::string(adds_date ? "_yyyyMMdd" : "") + (adds_time ? "_HHmmssSSS" : "");
    if (chosen.empty()) {
        return path;
    }
    std::string stamp;
    DateWriter({chosen, Type::Date, {}, environment.conventions()}).append(stamp, time.value_or(current_instant()));
    return path.insert(before_extension ? extension_start(path) : path.size(), stamp);
}

void Afterwards::describe(Spec& spec, std::string_view action_path, std::string_view folder_path,
                          std::string_view create_path) {
    spec.choice(action_path, action,
                {{"nothing", Action::Keep},
                 {"delete", Action::Delete},
                 {"move", Action::Move},
                 {"0", Action::Keep},
                 {"1", Action::Delete},
                 {"2", Action::Move},
                 {"-1", Action::Keep}},
                "What becomes of each source file afterwards; also as 0, 1 and 2.");
    location_if(action == Action::Move, spec, folder_path, folder,
                "The folder to move it to, replacing any file there.");
    spec.flag(create_path, creates_folder, "Makes that folder.");
}

void Afterwards::prepare() const {
    if (action == Action::Move) {
        within("the folder to move files to", [&] { require_folder(folder, creates_folder); });
    }
}

void Afterwards::apply(const std::string& path, const Environment& environment) const {
    if (action == Action::Delete) {
        delete_file(path);
    } else if (action == Action::Move) {
        move_file(path, path_in(absolute_path(folder), base_name(path)), environment.cancellation());
    }
}

} // namespace lather
