#include "steps/entries/files/file_lines.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "steps/entries/result_texts.hpp"

namespace lather {

void FileLines::describe(Spec& spec, Columns columns) {
    spec.flag("arg_from_previous", from_rows, "Takes the list from the result rows, whose fields are in its order.");
    spec.list("fields/field", listed, "The files and folders. Their names take variables.", [&](FileLine& line) {
        const bool transfers = columns == Columns::Transfer;
        spec.text(transfers ? "source_filefolder" : "name", line.name, "A file or a folder.");
        if (transfers) {
            spec.text("destination_filefolder", line.destination, "Where it goes.");
        }
        if (columns != Columns::Name) {
            spec.expanded(transfers ? "wildcard" : "filemask", line.wildcard,
                          "A regular expression for the names in a folder. Empty takes all.");
        }
    });
}

std::vector<FileLine> FileLines::read(Columns columns, const Result& result, const Environment& environment) const {
    std::vector<FileLine> lines = from_rows ? std::vector<FileLine>() : listed;
    if (from_rows) {
        const bool transfers = columns == Columns::Transfer;
        for (const auto& row : result_texts(result, environment, columns == Columns::Name ? 1 : 2, 3)) {
            lines.push_back({row[0], environment.variables().expand(row[transfers ? 2 : 1]), transfers ? row[1] : ""});
        }
    }
    std::erase_if(lines, [](const FileLine& line) { return trimmed(line.name).empty(); });
    return lines;
}

} // namespace lather
