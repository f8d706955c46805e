#include "engine/base/log.hpp"
#include "steps/entries/files/transfers.hpp"

namespace lather {
namespace {

struct CopyFiles {
    TransferOptions transfers;
    bool overwrites = false;
    bool removes_sources = false;

    void describe(Spec& spec) {
        transfers.describe(spec);
        spec.flag("overwrite_files", overwrites, "Replaces files that exist. Otherwise they are skipped.");
        spec.flag("remove_source_files", removes_sources, "Deletes each file that was copied.");
    }

    bool execute(EntryContext& context, Result& result) const {
        Attempts attempts(context, result);
        transfers.for_each_file({.removes_files = removes_sources}, context, result, attempts, [&](const auto& file) {
            if (!overwrites && status_of(file.target).exists()) {
                context.log().detailed(file.target + " exists, and is kept");
                return;
            }
            create_folders(parent_folder(file.target));
            (removes_sources ? move_file : copy_file)(file.source, file.target, context.cancellation());
            context.log().detailed("Copied " + file.source + " to " + file.target);
            if (transfers.adds_to_result) {
                result.files.add(result_file(context, file.target));
            }
        });
        return attempts.succeeded();
    }
};

} // namespace

EntryType copy_files_entry() {
    return entry_type<CopyFiles>({
        .id = "COPY_FILES",
        .title = "Copy files",
        .summary = "Copies files, or the files in folders.",
        .notes = "A copy appears whole or not at all, and is no more open to other users than its original. A missing "
                 "source is an error; the entry goes on with the rest, and then fails. When sources are removed, "
                 "links to folders are not entered.",
    });
}

} // namespace lather
