// Paths as text, and what lies at one. Kettle's file names become paths in file_name.hpp.
#pragma once

#include "engine/value/type.hpp"

#include <string>
#include <string_view>

namespace lather {

/// Of a path or `file:` URL: from the root, without `.`, `..` or a final slash. Throws as local_path does.
std::string absolute_path(std::string_view name);
/// Of an absolute path: the `file:` URL that local_path turns back into it.
std::string file_url(std::string_view path);
/// What follows the last slash.
std::string base_name(std::string_view path);
/// Of an absolute path.
std::string parent_folder(std::string_view path);
std::string path_in(std::string_view folder, std::string_view name);
/// Where the last dot of the base name is, or else the end.
std::size_t extension_start(std::string_view path);

/// The path in `folder` of a name that an archive or a server gave, in which a backslash parts folders too.
/// Throws Error if the name is absolute, holds `..`, or leads through a link.
std::string path_confined_to(const std::string& folder, std::string_view foreign_name);

struct FileStatus {
    enum class Kind { Absent, File, Folder, Special };

    Kind kind = Kind::Absent; ///< of what a link leads to
    bool is_link = false;
    std::int64_t size = 0;
    Instant modified;

    bool exists() const { return kind != Kind::Absent; }
    bool is_file() const { return kind == Kind::File; }
    bool is_folder() const { return kind == Kind::Folder; }
};

/// Throws Error if the system will not say, as when a folder on the way is closed to this user.
FileStatus status_of(const std::string& path);
bool is_readable(const std::string& path);
/// Whether both exist and are one file or folder, by whatever links.
bool is_same_file(const std::string& left, const std::string& right);

} // namespace lather
