// The one way in which steps and job entries find files by Kettle's folder, wildcard and subfolder options.
#pragma once

#include "engine/io/paths.hpp"
#include "engine/value/regex.hpp"

#include <vector>

namespace lather {

/// Kettle's wildcards, which are regular expressions that all of a name must match. For one thread.
class NameFilter {
public:
    /// An empty wildcard takes every name, and an empty exclusion drops none. Throws Error for a malformed one.
    explicit NameFilter(std::string_view wildcard, std::string_view exclusion = {});

    bool takes(std::string_view name);
    /// For where Kettle matches whole paths: either spelling may match the wildcard, and neither the exclusion.
    bool takes(std::string_view name, std::string_view path);

private:
    std::optional<Matcher> wildcard_;
    std::optional<Matcher> exclusion_;
};

enum class FileKinds { Files, Folders, Both };

struct FileQuery {
    std::string name; ///< of a file or folder: a path or a `file:` URL
    /// These two apply to the base names in a folder. Subfolders are entered whatever their names.
    std::string wildcard;
    std::string exclusion;
    bool subfolders = false;
    FileKinds kinds = FileKinds::Files;
    /// Whether nothing at `name` is an Error, rather than an empty list.
    bool must_exist = false;
    /// For files that will be deleted or moved: links to folders are not entered, and the root is refused.
    bool for_removal = false;
};

struct ListedFile {
    std::string path;     ///< absolute
    std::string relative; ///< from the folder that was listed; the base name of a file that was named itself
    FileStatus status;
};

/// The file that the query names, or what it takes in the folder that it names, sorted by path.
/// In a folder, pipes, devices and broken links are passed over. A folder that cannot be read is an Error.
std::vector<ListedFile> list_files(const FileQuery& query, const Cancellation& cancellation);

} // namespace lather
