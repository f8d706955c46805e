#include "engine/base/log.hpp"
#include "steps/entries/file_options.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

namespace lather {
namespace {

/// Makes something in one system call, so that of two jobs that use it as a lock only one succeeds.
bool create(const std::string& path, bool must_be_new, const Log& log, bool (*make)(const char*)) {
    create_folders(parent_folder(path));
    const bool made = make(path.c_str());
    if (!made && errno != EEXIST) {
        throw system_failure("cannot create " + path);
    }
    log.basic(made ? "Created " + path : path + " exists");
    return made || !must_be_new;
}

struct CreateFile {
    std::string name;
    bool must_be_new = false;
    bool adds_to_result = false;

    void describe(Spec& spec) {
        spec.location("filename", name, "The file.");
        spec.flag("fail_if_file_exists", must_be_new, "Fails if it exists. Either way it is left as it is.");
        spec.flag("add_filename_result", adds_to_result, "Adds it to the result.");
    }

    bool execute(EntryContext& context, Result& result) const {
        const bool succeeded = create(absolute_path(name), must_be_new, context.log(), [](const char* path) {
            return static_cast<bool>(Descriptor(open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE)));
        });
        if (adds_to_result) {
            result.files.add(result_file(context, name));
        }
        return succeeded;
    }
};

struct CreateFolder {
    std::string name;
    bool must_be_new = false;

    void describe(Spec& spec) {
        spec.location("foldername", name, "The folder.");
        spec.flag("fail_of_folder_exists", must_be_new, "Fails if it exists.");
    }

    bool execute(EntryContext& context, Result& /*result*/) const {
        const bool succeeded = create(absolute_path(name), must_be_new, context.log(),
                                      [](const char* path) { return mkdir(path, ACCESSPERMS) == 0; });
        require_folder(name, false);
        return succeeded;
    }
};

} // namespace

EntryType create_file_entry() {
    return entry_type<CreateFile>({
        .id = "CREATE_FILE",
        .title = "Create file",
        .summary = "Makes an empty file, and the folders above it.",
        .notes = "Of several jobs that try at once, only one finds the file new, so it can serve as a lock.",
    });
}

EntryType create_folder_entry() {
    return entry_type<CreateFolder>({
        .id = "CREATE_FOLDER",
        .title = "Create a folder",
        .summary = "Makes a folder, and those above it.",
        .notes = "A file of that name is an error.",
    });
}

} // namespace lather
