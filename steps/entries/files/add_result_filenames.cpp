#include "engine/base/variables.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/files/file_lines.hpp"

namespace lather {
namespace {

struct AddResultFilenames {
    static constexpr auto columns = FileLines::Columns::NameAndWildcard;

    FileLines lines;
    bool subfolders = false;
    bool clears = false;

    void describe(Spec& spec) {
        lines.describe(spec, columns);
        spec.flag("include_subfolders", subfolders, "Takes the files in subfolders too.");
        spec.flag("delete_all_before", clears, "Empties the result's list of files first.");
    }

    bool execute(EntryContext& context, Result& result) const {
        if (clears) {
            result.files = {};
        }
        Attempts attempts(context, result);
        for (const FileLine& line : lines.read(columns, result, context)) {
            attempts.run([&] {
                const FileQuery query{.name = context.variables().expand_all(line.name),
                                      .wildcard = line.wildcard,
                                      .subfolders = subfolders,
                                      .must_exist = true};
                for (const ListedFile& file : list_files(query, context.cancellation())) {
                    result.files.add(result_file(context, file.path));
                }
            });
        }
        return attempts.succeeded();
    }
};

} // namespace

EntryType add_result_filenames_entry() {
    return entry_type<AddResultFilenames>({
        .id = "ADD_RESULT_FILENAMES",
        .title = "Add filenames to result",
        .summary = "Adds files to the result, for a later entry to mail, send or move.",
        .notes = "A file or folder that does not exist is an error.",
    });
}

} // namespace lather
