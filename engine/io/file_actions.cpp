#include "engine/io/file_actions.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/io/draft.hpp"
#include "engine/io/paths.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace lather {
namespace {

namespace fs = std::filesystem;

enum class Purpose { Copy, Move };

void copy_contents(const std::string& from, const std::string& to, Purpose purpose, const Cancellation& cancellation) {
    const Descriptor source(open(from.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct stat original {};
    if (!source || fstat(source.get(), &original) != 0) {
        throw system_failure("cannot read " + from);
    }
    if (!S_ISREG(original.st_mode)) {
        throw Error(from + " is no ordinary file");
    }
    replace_file(to, [&](const Descriptor& copy) {
        struct stat fresh {};
        fstat(copy.get(), &fresh);
        const mode_t runs_where_readable = (fresh.st_mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2;
        const mode_t allowed = purpose == Purpose::Move ? ACCESSPERMS : fresh.st_mode | runs_where_readable;
        fchmod(copy.get(), ((original.st_mode & allowed) | (purpose == Purpose::Copy ? S_IWUSR : 0)) & ACCESSPERMS);

        constexpr std::size_t piece = std::size_t{4} << 20;
        for (ssize_t sent = 1; sent != 0; cancellation.check()) {
            sent = TEMP_FAILURE_RETRY(sendfile(copy.get(), source.get(), nullptr, piece));
            if (sent < 0) {
                throw system_failure("cannot copy from " + from);
            }
        }
        if (purpose == Purpose::Move) {
            // Only root may give a file away, and some file systems keep no times.
            std::ignore = fchown(copy.get(), original.st_uid, original.st_gid);
            futimens(copy.get(), std::array{original.st_atim, original.st_mtim}.data());
        }
    });
}

/// Whether `inner` is `folder` or lies in it.
bool holds(const std::string& folder, const char* inner) {
    std::error_code absent;
    for (fs::path path = fs::canonical(inner, absent); !path.empty(); path = path.parent_path()) {
        if (is_same_file(folder, path)) {
            return true;
        }
        if (!path.has_relative_path()) {
            break;
        }
    }
    return false;
}

void delete_tree(const std::string& path, const Cancellation& cancellation) {
    cancellation.check();
    std::error_code failure;
    if (fs::is_directory(fs::symlink_status(path, failure))) {
        for (fs::directory_iterator item(path, failure); item != fs::directory_iterator(); item.increment(failure)) {
            delete_tree(item->path(), cancellation);
        }
        if (failure) {
            throw Error(fmt::format("cannot list {}: {}", path, failure.message()));
        }
    }
    delete_file(path);
}

} // namespace

void create_folders(const std::string& path) {
    std::error_code failure;
    fs::create_directories(path, failure);
    if (failure) {
        throw Error(fmt::format("cannot create the folder {}: {}", path, failure.message()));
    }
}

void replace_file(const std::string& path, const std::function<void(const Descriptor&)>& fill) {
    if (status_of(path).kind == FileStatus::Kind::Special) {
        throw Error(path + " is a device or a pipe, and is not replaced");
    }
    within(path, [&] {
        Draft draft(path);
        fill(draft.file());
        if (const std::string old_file = draft.put_in_place(); !old_file.empty()) {
            unlink(old_file.c_str());
        }
    });
}

void flush_to_disk(const std::string& path) {
    for (const std::string& each : {path, parent_folder(path)}) {
        // A folder may be writable and not readable, and some file systems cannot flush one.
        const Descriptor file(open(each.c_str(), O_RDONLY | O_CLOEXEC));
        if (file && fsync(file.get()) != 0 && errno != EINVAL) {
            throw system_failure("cannot write " + each);
        }
    }
}

void set_modified(const std::string& path, Instant time) {
    const timespec moment{time.millis / 1000, time.millis % 1000 * 1'000'000};
    if (utimensat(AT_FDCWD, path.c_str(), std::array{moment, moment}.data(), 0) != 0) {
        throw system_failure("cannot set the time of " + path);
    }
}

void copy_file(const std::string& from, const std::string& to, const Cancellation& cancellation) {
    if (!is_same_file(from, to)) {
        copy_contents(from, to, Purpose::Copy, cancellation);
    }
}

void move_file(const std::string& from, const std::string& to, const Cancellation& cancellation) {
    if (is_same_file(from, to)) {
        return;
    }
    // A link would lead elsewhere from its new folder, so what it leads to is copied.
    if (!status_of(from).is_link) {
        if (rename(from.c_str(), to.c_str()) == 0) {
            return;
        }
        if (errno != EXDEV) {
            throw system_failure(fmt::format("cannot move {} to {}", from, to));
        }
    }
    copy_contents(from, to, Purpose::Move, cancellation);
    flush_to_disk(to);
    delete_file(from);
}

bool delete_file(const std::string& path) {
    if (std::remove(path.c_str()) == 0) {
        return true;
    }
    return errno == ENOENT ? false : throw system_failure("cannot delete " + path);
}

void delete_folder(const std::string& path, const Cancellation& cancellation) {
    const char* const home = std::getenv("HOME");
    if (!status_of(path).is_link && (holds(path, "/") || holds(path, ".") || (home && holds(path, home)))) {
        throw Error(path + " is or holds the current folder or the home folder, and is never deleted");
    }
    delete_tree(path, cancellation);
}

ScratchFolder::ScratchFolder() {
    const char* const chosen = std::getenv("TMPDIR");
    const std::string parent = absolute_path(chosen && *chosen ? chosen : "/tmp");
    path_ = path_in(parent, "lather-XXXXXX");
    if (!mkdtemp(path_.data())) {
        throw system_failure("cannot create a folder in " + parent);
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

} // namespace lather
