#include "engine/base/log.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/file_options.hpp"

#include <set>

namespace lather {
namespace {

struct ProcessResultFiles {
    enum class Action { Copy, Move, Delete };

    Action action = Action::Copy;
    std::string folder;
    bool creates_folder = false;
    bool overwrites = false;
    bool drops_source = false;
    bool adds_target = false;
    NameStamp stamp;
    bool filters = false;
    std::string wildcard;
    std::string exclusion;
    SuccessRule rule;

    void describe(Spec& spec) {
        spec.choice("action", action, {{"copy", Action::Copy}, {"move", Action::Move}, {"delete", Action::Delete}},
                    "What to do with each file.");
        location_if(action != Action::Delete, spec, "destination_folder", folder, "The folder to copy or move to.");
        spec.flag("CreateDestinationFolder", creates_folder, "Makes that folder.");
        spec.flag("OverwriteFile", overwrites, "Replaces files that exist. Otherwise they are skipped.");
        spec.flag("RemovedSourceFilename", drops_source, "Takes the old name out of the result.");
        spec.flag("AddDestinationFilename", adds_target, "Adds the new name to the result.");
        stamp.describe(spec, {});
        spec.flag("specify_wildcard", filters, "Takes only some of the files.");
        spec.expanded("wildcard", wildcard, "A regular expression for the names to take.");
        spec.expanded("wildcardexclude", exclusion, "One for the names to leave.");
        rule.describe(spec, "nr_errors_less_than");
    }

    bool execute(EntryContext& context, Result& result) const {
        const std::string destination = action == Action::Delete ? "" : require_folder(folder, creates_folder);
        NameFilter filter(filters ? wildcard : "", filters ? exclusion : "");
        Attempts attempts(context, result, rule);
        std::set<std::string> dropped;
        std::set<std::string> written;
        const auto process = [&](const std::string& source) {
            if (!status_of(source).exists()) {
                throw Error(source + " does not exist");
            }
            if (action == Action::Delete) {
                delete_file(source);
                dropped.insert(source);
                attempts.count_done();
                return;
            }
            const std::string target = stamp.stamped(path_in(destination, base_name(source)), context);
            if (!overwrites && status_of(target).exists()) {
                context.log().detailed(target + " exists, and is kept");
                return;
            }
            if (!written.insert(target).second) {
                throw Error(source + " would replace another of the result's files at " + target);
            }
            (action == Action::Move ? move_file : copy_file)(source, target, context.cancellation());
            attempts.count_done();
            if (drops_source && source != target) {
                dropped.insert(source);
            }
            if (adds_target) {
                result.files.add(result_file(context, target));
            }
        };
        const ResultFiles handed = result.files;
        for (const ResultFile& file : handed.all()) {
            if (filter.takes(base_name(file.path))) {
                attempts.run([&] { process(file.path); });
            }
        }
        result.files.remove_if([&](const ResultFile& file) { return dropped.contains(file.path); });
        result.counters.written = attempts.done();
        return attempts.succeeded();
    }
};

} // namespace

EntryType copy_move_result_filenames_entry() {
    return entry_type<ProcessResultFiles>({
        .id = "COPY_MOVE_RESULT_FILENAMES",
        .title = "Process result filenames",
        .summary = "Copies, moves or deletes the files of the result.",
        .notes = "A file that no longer exists is an error, and so is one that would replace another of the result.",
    });
}

} // namespace lather
