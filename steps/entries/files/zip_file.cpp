#include "engine/base/log.hpp"
#include "engine/base/text.hpp"
#include "engine/io/zip_archive.hpp"
#include "steps/entries/file_options.hpp"
#include "steps/entries/result_texts.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

/// The last `count` parts of an absolute path, or all of them for 0.
std::string last_parts(std::string_view path, int count) {
    std::size_t start = count > 0 ? path.size() : 0;
    for (; count > 0 && start > 0; --count) {
        start = path.rfind('/', start - 1);
    }
    return std::string(path.substr(start + 1));
}

struct ZipFile {
    enum class IfExists { UniqueName, Append, Keep, Fail, Replace };

    bool from_rows = false;
    FileQuery sources;
    std::string archive_name;
    NameStamp stamp;
    bool creates_folder = false;
    ZipLevel level = ZipLevel::Usual;
    IfExists if_exists = IfExists::Replace;
    std::string stored_depth = "1";
    Afterwards afterwards;
    bool adds_to_result = false;

    void describe(Spec& spec) {
        spec.flag("isfromprevious", from_rows, "Takes source, wildcard, exclusion and archive from each result row.");
        location_if(!from_rows, spec, "sourcedirectory", sources.name, "The file or folder to pack.");
        spec.expanded("wildcard", sources.wildcard, "A regular expression for the names to take in a folder.");
        spec.expanded("wildcardexclude", sources.exclusion,
                      "One for the names to leave, or with subfolders the paths.");
        spec.flag("include_subfolders", sources.subfolders, "Takes the files in subfolders too.");
        location_if(!from_rows, spec, "zipfilename", archive_name, "The archive.");
        stamp.describe(spec, {.date = "adddate", .time = "addtime", .before_extension = {}});
        spec.flag("createparentfolder", creates_folder, "Makes the archive's folder.");
        spec.choice("compressionrate", level,
                    {{"0", ZipLevel::Stored},
                     {"1", ZipLevel::Usual},
                     {"2", ZipLevel::Smallest},
                     {"3", ZipLevel::Fastest},
                     {"-1", ZipLevel::Usual}},
                    "No compression, the usual, the smallest or the fastest.");
        spec.choice("ifzipfileexists", if_exists,
                    {{"0", IfExists::UniqueName},
                     {"1", IfExists::Append},
                     {"2", IfExists::Keep},
                     {"3", IfExists::Fail},
                     {"-1", IfExists::Replace}},
                    "If the archive exists: takes a unique name, appends, does nothing, fails or replaces it.");
        spec.expanded("stored_source_path_depth", stored_depth,
                      "How many parts of its path a file that a row names keeps. 0 keeps all.");
        afterwards.describe(spec, "afterzip", "movetodirectory", "createMoveToDirectory");
        spec.flag("addfiletoresult", adds_to_result, "Adds the archive to the result.");
    }

    bool execute(EntryContext& context, Result& result) const {
        afterwards.prepare();
        if (!from_rows) {
            pack(sources, stamp.stamped(absolute_path(archive_name), context), context, result);
            return true;
        }
        for (const auto& row : result_texts(result, context, 4, 4)) {
            pack({row[0], row[1], row[2], sources.subfolders}, absolute_path(row[3]), context, result);
        }
        return true;
    }

    void pack(FileQuery query, std::string archive, EntryContext& context, Result& result) const {
        query.must_exist = true;
        query.for_removal = afterwards.action != Afterwards::Action::Keep;
        const std::vector<ListedFile> found = list_files(query, context.cancellation());
        const IfExists reaction = status_of(archive).exists() ? if_exists : IfExists::Replace;
        if (reaction == IfExists::Fail) {
            throw Error(archive + " exists");
        }
        if (reaction == IfExists::Keep) {
            context.log().basic(archive + " exists, and is kept");
        } else {
            if (found.empty() && (query.subfolders || list_files({query.name}, context.cancellation()).empty())) {
                throw Error("there is no file to pack in " + absolute_path(query.name));
            }
            const std::vector<FileToZip> files = members_of(found, query, archive);
            archive = reaction == IfExists::UniqueName ? unique_path(archive, context) : archive;
            write(archive, reaction == IfExists::Append ? ZipMode::Append : ZipMode::Replace, files, context);
        }
        if (adds_to_result) {
            result.files.add(result_file(context, archive));
        }
    }

    std::vector<FileToZip> members_of(const std::vector<ListedFile>& found, const FileQuery& query,
                                      const std::string& archive) const {
        const std::string source = absolute_path(query.name);
        NameFilter by_path({}, query.subfolders ? query.exclusion : "");
        std::vector<FileToZip> files;
        for (const ListedFile& file : found) {
            if (file.path == source) {
                files.push_back({file.path, last_parts(file.path, from_rows ? depth() : 1)});
            } else if (by_path.takes(file.path)) {
                files.push_back({file.path, file.relative});
            }
        }
        std::erase_if(files, [&](const FileToZip& file) { return is_same_file(file.path, archive); });
        return files;
    }

    /// Spoon saves the number with an example after it: "2 : folder/file.txt".
    int depth() const { return static_cast<int>(parse_whole_number(split(stored_depth, ':').front()).value_or(1)); }

    void write(const std::string& archive, ZipMode mode, const std::vector<FileToZip>& files,
               EntryContext& context) const {
        require_folder(parent_folder(archive), creates_folder);
        within(archive, [&] { write_zip(archive, mode, files, level, context.cancellation()); });
        context.log().basic(fmt::format("Packed {} files into {}", files.size(), archive));
        if (afterwards.action == Afterwards::Action::Delete) {
            flush_to_disk(archive);
        }
        for (const FileToZip& file : files) {
            afterwards.apply(file.path, context);
        }
    }
};

} // namespace

EntryType zip_file_entry() {
    return entry_type<ZipFile>({
        .id = "ZIP_FILE",
        .title = "Zip file",
        .summary = "Packs a file, or the files in a folder, into a zip archive.",
        .notes = "The archive changes whole or not at all, and sources are deleted only once it is on disk. It never "
                 "holds itself. Appending a name that it has is an error. As in Kettle, a folder with no files is an "
                 "error, and so is a wildcard that matches none if subfolders are included.",
    });
}

} // namespace lather
