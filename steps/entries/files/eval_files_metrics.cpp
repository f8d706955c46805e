#include "engine/base/log.hpp"
#include "engine/base/variables.hpp"
#include "steps/entries/attempts.hpp"
#include "steps/entries/file_options.hpp"
#include "steps/entries/result_texts.hpp"
#include "steps/entries/threshold.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

struct EvalFilesMetrics {
    enum class Source { Listed, ResultFiles, ResultRows };

    Source source = Source::Listed;
    std::vector<FileQuery> listed;
    std::string result_wildcard;
    std::string name_field;
    std::string wildcard_field;
    std::string subfolders_field;
    bool counts = false;
    int unit = 1;
    Threshold threshold;

    void describe(Spec& spec) {
        spec.choice("source_files", source,
                    {{"files", Source::Listed},
                     {"filenamesresult", Source::ResultFiles},
                     {"previousresult", Source::ResultRows}},
                    "Whether the files are those listed, those of the result, or those that the result rows name.");
        spec.list("fields/field", listed, "The files and folders.", [&](FileQuery& query) {
            location_if(source == Source::Listed, spec, "source_filefolder", query.name, "A file or a folder.");
            spec.expanded("wildcard", query.wildcard, "A regular expression for the names in a folder.");
            spec.flag("include_subFolders", query.subfolders, "Takes the files in subfolders too.");
        });
        spec.expanded("result_filenames_wildcard", result_wildcard, "A regular expression for the result's files.");
        spec.expanded("result_field_file", name_field, "The field that names a file or folder.");
        spec.expanded("result_field_wildcard", wildcard_field, "The field with the wildcard, if any.");
        spec.expanded("result_field_includesubfolders", subfolders_field,
                      "The field that is Y for subfolders, if any.");
        spec.choice("evaluation_type", counts, {{"size", false}, {"count", true}}, "What is summed up.");
        spec.choice("scale", unit, {{"bytes", 1}, {"kbytes", 1 << 10}, {"mbytes", 1 << 20}, {"gbytes", 1 << 30}},
                    "The unit of the sizes to compare with, in powers of 1024.");
        threshold.describe(spec);
    }

    std::vector<FileQuery> queries(const EntryContext& context, const Result& result) const {
        std::vector<FileQuery> found;
        if (source == Source::ResultFiles) {
            NameFilter filter(result_wildcard);
            for (const ResultFile& file : result.files.all()) {
                if (filter.takes(base_name(file.path))) {
                    found.push_back({file.path});
                }
            }
        } else if (source == Source::ResultRows) {
            for (const auto& row : result_texts(result, context, {name_field, wildcard_field, subfolders_field})) {
                found.push_back({context.variables().expand_all(row[0]), row[1], {}, same_name(row[2], "Y")});
            }
        } else {
            found = listed.empty() ? throw Error("no file or folder is listed") : listed;
        }
        return found;
    }

    bool execute(EntryContext& context, Result& result) const {
        Attempts attempts(context, result);
        std::int64_t total = 0;
        for (FileQuery& query : queries(context, result)) {
            query.must_exist = source != Source::ResultFiles;
            attempts.run([&] {
                for (const ListedFile& file : list_files(query, context.cancellation())) {
                    total += counts ? 1 : file.status.size;
                }
            });
        }
        context.log().detailed(fmt::format("Found {} {}", total, counts ? "files" : "bytes"));
        return threshold.is_met_by(static_cast<long double>(total), [&](std::string_view text) {
            return read_plain_number(text) * (counts ? 1 : unit);
        });
    }
};

} // namespace

EntryType eval_files_metrics_entry() {
    return entry_type<EvalFilesMetrics>({
        .id = "EVAL_FILES_METRICS",
        .title = "Evaluate files metrics",
        .summary = "Succeeds if the number or the total size of some files meets a condition.",
        .notes = "As in Kettle, a file or folder that is missing is logged as an error, and the rest still decides.",
    });
}

} // namespace lather
