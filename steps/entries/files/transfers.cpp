#include "steps/entries/files/transfers.hpp"

#include "engine/base/variables.hpp"

#include <unistd.h>

namespace lather {
namespace {

/// Spoon saves some names behind a mark such as "EMPTY_SOURCE_URL-0-".
std::string path_named(std::string_view name, const Environment& environment) {
    if (name.starts_with("EMPTY_SOURCE_URL-") || name.starts_with("EMPTY_DEST_URL-")) {
        name.remove_prefix(name.find('-', name.find('-') + 1) + 1);
    }
    return absolute_path(environment.variables().expand_all(name));
}

std::vector<ListedFile> list_sources(const TransferOptions& options, const TransferOptions::Manner& manner,
                                     const FileLine& line, const Environment& environment) {
    const bool takes_folders =
        options.subfolders && options.takes_empty_folders && line.wildcard.empty() && !manner.flattens;
    std::vector<ListedFile> sources = list_files({.name = line.name,
                                                  .wildcard = line.wildcard,
                                                  .subfolders = options.subfolders,
                                                  .kinds = takes_folders ? FileKinds::Both : FileKinds::Files,
                                                  .must_exist = true,
                                                  .for_removal = manner.removes_files},
                                                 environment.cancellation());
    // A destination inside the source would otherwise be nested into itself once more at each run.
    if (line.destination.starts_with(line.name + '/')) {
        std::erase_if(sources, [&](const auto& file) { return (file.path + '/').starts_with(line.destination + '/'); });
    }
    return sources;
}

} // namespace

void TransferOptions::describe(Spec& spec) {
    lines.describe(spec, FileLines::Columns::Transfer);
    spec.flag("include_subfolders", subfolders, "Takes the files in subfolders too.");
    spec.flag("copy_empty_folders|move_empty_folders", takes_empty_folders,
              "With subfolders and no wildcard, takes the folders themselves too.");
    spec.flag("destination_is_a_file", destination_is_file, "The destination is the file's new name, and no folder.");
    spec.flag("create_destination_folder", creates_destination, "Makes the destination's folder.");
    spec.flag("add_result_filesname", adds_to_result, "Adds the new files to the result.");
}

void TransferOptions::for_each_file(const Manner& manner, EntryContext& context, const Result& result,
                                    Attempts& attempts,
                                    const std::function<void(const FileTransfer&)>& transfer) const {
    const auto transfer_line = [&](const FileLine& line) {
        const std::vector<ListedFile> sources = list_sources(*this, manner, line, context);
        const bool named_itself = !status_of(line.name).is_folder();
        if (destination_is_file && !named_itself) {
            throw Error(line.name + " is a folder, and its destination is a file");
        }
        if (!(manner.pretends && creates_destination)) {
            require_folder(destination_is_file ? parent_folder(line.destination) : line.destination,
                           creates_destination);
        }
        // Sorted by path, each folder comes before all that it holds.
        std::vector<std::string> folders;
        for (const ListedFile& file : sources) {
            const std::string relative = manner.flattens ? base_name(file.path) : file.relative;
            const std::string target = destination_is_file ? line.destination : path_in(line.destination, relative);
            if (!file.status.is_folder()) {
                attempts.run([&] { transfer({file.path, target, named_itself}); });
            } else if (!manner.pretends && attempts.run([&] { create_folders(target); }) && target != file.path) {
                folders.push_back(file.path);
            }
        }
        for (auto folder = folders.rbegin(); manner.removes_folders && folder != folders.rend(); ++folder) {
            rmdir(folder->c_str()); // One in which a file was left stays.
        }
    };
    for (const FileLine& line : lines.read(FileLines::Columns::Transfer, result, context)) {
        attempts.run([&] {
            transfer_line({path_named(line.name, context), line.wildcard,
                           within("the destination", [&] { return path_named(line.destination, context); })});
        });
    }
}

} // namespace lather
