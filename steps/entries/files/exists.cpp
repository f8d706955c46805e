#include "engine/base/log.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/file_options.hpp"

namespace lather {
namespace {

bool is_there(const std::string& name, const Log& log) {
    const std::string path = absolute_path(name);
    const bool found = is_readable(path);
    log.detailed(path + (found ? " exists" : " does not exist, or may not be read"));
    return found;
}

struct FileExists {
    std::string name;

    void describe(Spec& spec) { spec.location("filename", name, "The file or folder."); }

    bool execute(EntryContext& context, Result& /*result*/) const { return is_there(name, context.log()); }
};

struct FilesExist {
    std::vector<std::string> names;

    void describe(Spec& spec) {
        spec.texts("fields/field", "name", names, "The files and folders.", Spec::Kind::Location);
    }

    bool execute(EntryContext& context, Result& result) const {
        for (const std::string& name : names) {
            if (!is_there(name, context.log())) {
                return answer_no(context, result);
            }
        }
        return true;
    }
};

struct FolderIsEmpty {
    FileQuery query;
    bool filters = false;

    void describe(Spec& spec) {
        spec.location("foldername", query.name, "The folder.");
        spec.flag("include_subfolders", query.subfolders, "Looks in its subfolders too.");
        spec.flag("specify_wildcard", filters, "Counts only some files.");
        spec.expanded("wildcard", query.wildcard, "A regular expression for their names.");
    }

    bool execute(EntryContext& context, Result& result) const {
        const FileQuery asked{.name = require_folder(query.name, false),
                              .wildcard = filters ? query.wildcard : "",
                              .subfolders = query.subfolders};
        return list_files(asked, context.cancellation()).empty() || answer_no(context, result);
    }
};

} // namespace

EntryType file_exists_entry() {
    return entry_type<FileExists>({
        .id = "FILE_EXISTS",
        .title = "File exists",
        .summary = "Succeeds if a file or folder exists, and may be read.",
    });
}

EntryType files_exist_entry() {
    return entry_type<FilesExist>({
        .id = "FILES_EXIST",
        .title = "Checks if files exist",
        .summary = "Succeeds if each of several files or folders exists, and may be read.",
    });
}

EntryType folder_is_empty_entry() {
    return entry_type<FolderIsEmpty>({
        .id = "FOLDER_IS_EMPTY",
        .title = "Check if a folder is empty",
        .summary = "Succeeds if a folder holds no file.",
        .notes = "Subfolders themselves do not count. A folder that does not exist is an error.",
    });
}

} // namespace lather
