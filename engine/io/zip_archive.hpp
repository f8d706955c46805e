#pragma once

#include "engine/io/input_file.hpp"
#include "engine/value/type.hpp"

#include <vector>

struct zip;

namespace lather {

/// Reads a zip archive, on one thread. Callers add the archive's name to errors.
class ZipReader {
public:
    /// An archive may unpack to this much, or to `largest_ratio` times its own size if that is more.
    static constexpr std::uint64_t always_allowed_bytes = std::uint64_t{1} << 30;
    static constexpr std::uint64_t largest_ratio = 500;
    static constexpr std::size_t most_members = 1'000'000;

    struct Member {
        std::string name; ///< as stored, so not to be trusted as a path: see path_confined_to
        std::size_t index = 0;
        std::int64_t size = 0;
        Instant modified;

        bool is_folder() const { return name.ends_with('/') || name.ends_with('\\'); }
    };

    /// Refuses an archive past the limits at once. Names that are not UTF-8 are in `name_encoding`, or else in CP437.
    ZipReader(const std::string& path, const Cancellation& cancellation, std::string_view name_encoding = {});

    const std::vector<Member>& members() const { return members_; }
    /// Reading throws if the member is damaged, or longer than it says. It must not outlive the reader.
    std::unique_ptr<InputFile> open(const Member& member) const;

private:
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    const Cancellation& cancellation_;
    std::vector<Member> members_;
};

struct FileToZip {
    std::string path;
    std::string name; ///< in the archive
};

enum class ZipLevel { Stored = 0, Fastest = 1, Usual = 6, Smallest = 9 };

enum class ZipMode { Replace, Append };

/// The archive at `path` changes whole or not at all. A name that is taken is an Error.
void write_zip(const std::string& path, ZipMode mode, const std::vector<FileToZip>& files, ZipLevel level,
               const Cancellation& cancellation);

} // namespace lather
