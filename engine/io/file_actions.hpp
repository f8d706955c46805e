// Changes to whole files that take effect at once, outside any FileJournal. Paths are absolute, and errors name them.
// A file appears whole or not at all, and what it replaces stays until then.
#pragma once

#include "engine/base/descriptor.hpp"
#include "engine/value/type.hpp"

#include <functional>

namespace lather {

class Cancellation;

/// With its parents. One that exists is left alone.
void create_folders(const std::string& path);

/// Puts what `fill` writes at `path`. A link there is replaced, and not followed.
void replace_file(const std::string& path, const std::function<void(const Descriptor&)>& fill);
/// Waits until the file would survive a power cut: for before its source is deleted.
void flush_to_disk(const std::string& path);
void set_modified(const std::string& path, Instant time);

/// The copy is no more open to other users than the original. Copying a file onto itself does nothing.
void copy_file(const std::string& from, const std::string& to, const Cancellation& cancellation);
/// Across file systems too, where the original goes only once the copy is on disk. It keeps time and permissions.
void move_file(const std::string& from, const std::string& to, const Cancellation& cancellation);

/// A file, a link or an empty folder. False if there was none.
bool delete_file(const std::string& path);
/// With all that it holds. Links are deleted, and never followed.
/// It refuses the current folder, the home folder and every folder above them.
void delete_folder(const std::string& path, const Cancellation& cancellation);

/// A private folder in TMPDIR, for files that need a name. It goes with all that it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

} // namespace lather
