#include "engine/base/log.hpp"
#include "steps/entries/files/transfers.hpp"

namespace lather {
namespace {

enum class IfTaken { Skip, Overwrite, UniqueName, DeleteSource, MoveAside, Fail };

constexpr Spec::Choice<IfTaken> if_taken_choices[] = {
    {"do_nothing", IfTaken::Skip}, {"overwrite_file", IfTaken::Overwrite}, {"unique_name", IfTaken::UniqueName},
    {"fail", IfTaken::Fail},       {"delete_file", IfTaken::DeleteSource}, {"move_file", IfTaken::MoveAside},
};

struct MoveFiles {
    TransferOptions transfers;
    bool flattens = false;
    bool pretends = false;
    NameStamp stamp;
    IfTaken if_taken = IfTaken::Skip;
    std::string aside_folder;
    bool creates_aside_folder = false;
    NameStamp aside_stamp;
    IfTaken if_aside_taken = IfTaken::Skip;
    SuccessRule rule;

    void describe(Spec& spec) {
        transfers.describe(spec);
        spec.flag("DoNotKeepFolderStructure", flattens, "Puts files from subfolders straight into the destination.");
        spec.flag("simulate", pretends, "Only logs what would be moved.");
        stamp.describe(spec, {});
        const std::span<const Spec::Choice<IfTaken>> choices = if_taken_choices;
        spec.choice("iffileexists", if_taken, choices,
                    "What to do if the target exists. delete_file deletes the source, and move_file moves it aside.");
        location_if(if_taken == IfTaken::MoveAside, spec, "destinationFolder", aside_folder,
                    "The folder to move it aside to.");
        spec.flag("create_move_to_folder", creates_aside_folder, "Makes that folder.");
        aside_stamp.describe(spec, {"add_moved_date", "add_moved_time", "SpecifyMoveFormat", "moved_date_time_format",
                                    "AddMovedDateBeforeExtension"});
        spec.choice("ifmovedfileexists", if_aside_taken, choices.first(4), "What to do if that folder has it too.");
        rule.describe(spec, "nr_errors_less_than");
    }

    bool execute(EntryContext& context, Result& result) const {
        if (if_taken == IfTaken::MoveAside && !pretends) {
            require_folder(aside_folder, creates_aside_folder);
        }
        Attempts attempts(context, result, rule);
        const TransferOptions::Manner manner{true, true, flattens, pretends};
        transfers.for_each_file(manner, context, result, attempts, [&](const FileTransfer& file) {
            const std::string target = stamp.stamped(file.target, context);
            if (move(file.source, target, if_taken, context, result)) {
                attempts.count_done();
            } else if (file.named_itself) {
                throw Error(file.source + " was not moved, because " + target + " exists");
            }
        });
        result.counters.written = attempts.done();
        return attempts.succeeded();
    }

    /// False if the file stays where it is.
    bool move(const std::string& source, std::string target, IfTaken reaction, EntryContext& context,
              Result& result) const {
        const LogLevel level = pretends ? LogLevel::Basic : LogLevel::Detailed;
        if (is_same_file(source, target) && reaction != IfTaken::UniqueName && reaction != IfTaken::MoveAside) {
            return false;
        }
        switch (status_of(target).exists() ? reaction : IfTaken::Overwrite) {
        case IfTaken::Skip:
            context.log().detailed(target + " exists, and is kept");
            return false;
        case IfTaken::Fail:
            throw Error(target + " exists");
        case IfTaken::DeleteSource:
            context.log().write(level, (pretends ? "Would delete " : "Deleting ") + source);
            return pretends || delete_file(source);
        case IfTaken::MoveAside:
            target = aside_stamp.stamped(path_in(absolute_path(aside_folder), base_name(target)), context);
            return move(source, target, if_aside_taken, context, result);
        case IfTaken::UniqueName:
            target = unique_path(target, context);
            break;
        case IfTaken::Overwrite:
            break;
        }
        context.log().write(level, (pretends ? "Would move " : "Moving ") + source + " to " + target);
        if (!pretends) {
            create_folders(parent_folder(target));
            move_file(source, target, context.cancellation());
        }
        if (transfers.adds_to_result) {
            result.files.add(result_file(context, target));
        }
        return true;
    }
};

} // namespace

EntryType move_files_entry() {
    return entry_type<MoveFiles>({
        .id = "MOVE_FILES",
        .title = "Move files",
        .summary = "Moves or renames files, or the files in folders.",
        .notes = "Across file systems, a source is deleted only once its copy is whole and on disk. Links to folders "
                 "are not entered. As in Kettle, do_nothing is an error for a file that is named itself, and none for "
                 "one found in a folder. A unique name has _yyyyMMdd_HHmmssSSS before its extension.",
    });
}

} // namespace lather
