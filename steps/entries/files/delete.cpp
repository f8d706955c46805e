#include "engine/base/log.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/files/file_lines.hpp"

namespace lather {
namespace {

struct DeleteFile {
    std::string name;
    bool must_exist = false;

    void describe(Spec& spec) {
        spec.text("filename", name, "The file, or an empty folder. It takes variables.");
        spec.flag("fail_if_file_not_exists", must_exist, "Fails if there is none.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        const std::string path = path_to_delete(name, context);
        if (path.empty()) {
            throw Error("the file name is empty");
        }
        const bool existed = delete_file(path);
        context.log().basic(existed ? "Deleted " + path : path + " does not exist");
        return existed || !must_exist;
    }
};

/// Attempts `remove` for each line whose name comes to something.
void for_each_path(const std::vector<FileLine>& lines, EntryContext& context, Attempts& attempts,
                   const std::function<void(const std::string& path, const FileLine&)>& remove) {
    for (const FileLine& line : lines) {
        attempts.run([&] {
            if (const std::string path = path_to_delete(line.name, context); !path.empty()) {
                remove(path, line);
            } else {
                context.log().warning(line.name + " is empty, so nothing is deleted for it");
            }
        });
    }
}

struct DeleteFiles {
    static constexpr auto columns = FileLines::Columns::NameAndWildcard;

    FileLines lines;
    bool subfolders = false;

    void describe(Spec& spec) {
        lines.describe(spec, columns);
        spec.flag("include_subfolders", subfolders, "Deletes the files in subfolders too. The folders stay.");
    }

    bool execute(EntryContext& context, Result& result) const {
        Attempts attempts(context, result);
        for_each_path(lines.read(columns, result, context), context, attempts, [&](const auto& path, const auto& line) {
            const FileQuery query{
                .name = path, .wildcard = line.wildcard, .subfolders = subfolders, .for_removal = true};
            for (const ListedFile& file : list_files(query, context.cancellation())) {
                if (attempts.run([&] { delete_file(file.path); })) {
                    context.log().detailed("Deleted " + file.path);
                }
            }
        });
        return attempts.succeeded();
    }
};

struct DeleteFolders {
    static constexpr auto columns = FileLines::Columns::Name;

    FileLines lines;
    SuccessRule rule;

    void describe(Spec& spec) {
        lines.describe(spec, columns);
        rule.describe(spec, "limit_folders");
    }

    bool execute(EntryContext& context, Result& result) const {
        Attempts attempts(context, result, rule);
        for_each_path(lines.read(columns, result, context), context, attempts, [&](const auto& path, const auto&) {
            if (status_of(path).exists()) {
                delete_folder(require_folder(path, false), context.cancellation());
                context.log().basic("Deleted " + path);
            }
            attempts.count_done();
        });
        result.deleted = attempts.done();
        return attempts.succeeded();
    }
};

} // namespace

EntryType delete_file_entry() {
    return entry_type<DeleteFile>({
        .id = "DELETE_FILE",
        .title = "Delete file",
        .summary = "Deletes one file.",
        .notes = "A link is deleted itself. A name that is empty, has an unset variable, or starts or ends with an "
                 "empty one is an error.",
    });
}

EntryType delete_files_entry() {
    return entry_type<DeleteFiles>({
        .id = "DELETE_FILES",
        .title = "Delete files",
        .summary = "Deletes files, or the files in folders.",
        .notes = "What does not exist is no error, and an empty name deletes nothing. The root folder is refused, and "
                 "so is a name that has an unset variable, or starts or ends with an empty one. In a folder, a link "
                 "to a file is deleted itself, and a link to a folder is not entered.",
    });
}

EntryType delete_folders_entry() {
    return entry_type<DeleteFolders>({
        .id = "DELETE_FOLDERS",
        .title = "Delete folders",
        .summary = "Deletes folders with all that they hold.",
        .notes = "What does not exist is no error, and an empty name deletes nothing. The current folder, the home "
                 "folder and those above them are refused, and so is a name that has an unset variable, or starts or "
                 "ends with an empty one. Links are deleted themselves, and never followed.",
    });
}

} // namespace lather
