#include "engine/io/file_listing.hpp"

#include "engine/base/cancellation.hpp"
#include "engine/base/error.hpp"
#include "engine/io/charset.hpp"

#include <dirent.h>

#include <algorithm>
#include <cerrno>

namespace lather {
namespace {

std::optional<Matcher> matcher_of(std::string_view pattern) {
    if (pattern.empty()) {
        return std::nullopt;
    }
    try {
        return Matcher(Regex(pattern));
    } catch (const Error& error) {
        throw Error(std::string(error.what()) + R"( (a wildcard is a regular expression, such as .*\.csv))");
    }
}

/// A name in another encoding must still match `.*\.csv`, so each of its bytes counts as a character.
bool matches(Matcher& matcher, std::string_view name) {
    return is_valid_utf8(name) ? matcher.matches(name) : matcher.matches(Charset("ISO-8859-1").decode(name));
}

std::vector<std::string> names_in(const std::string& folder) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
    std::vector<std::string> names;
    while (stream) {
        errno = 0;
        const dirent* const entry = readdir(stream.get());
        if (!entry) {
            break;
        }
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            names.emplace_back(name);
        }
    }
    return errno == 0 ? names : throw system_failure("cannot list " + folder);
}

struct Walk {
    const FileQuery& query;
    const Cancellation& cancellation;
    NameFilter filter{query.wildcard, query.exclusion};
    std::vector<ListedFile> found;
    std::vector<std::string> entered;

    void enter(const std::string& folder, const std::string& relative) {
        entered.push_back(folder);
        for (const std::string& name : names_in(folder)) {
            cancellation.check();
            const bool taken = filter.takes(name);
            if (!taken && !query.subfolders) {
                continue;
            }
            ListedFile file{path_in(folder, name), path_in(relative, name)};
            file.status = status_of(file.path);
            if (query.subfolders && may_enter(file)) {
                enter(file.path, file.relative);
            }
            if (taken && is_wanted(file.status)) {
                found.push_back(std::move(file));
            }
        }
        entered.pop_back();
    }

    bool may_enter(const ListedFile& file) const {
        const auto leads_back = [&](const std::string& outer) { return is_same_file(outer, file.path); };
        return file.status.is_folder() &&
               (!file.status.is_link || (!query.for_removal && std::ranges::none_of(entered, leads_back)));
    }

    bool is_wanted(const FileStatus& status) const {
        return (status.is_file() && query.kinds != FileKinds::Folders) ||
               (status.is_folder() && query.kinds != FileKinds::Files);
    }
};

} // namespace

NameFilter::NameFilter(std::string_view wildcard, std::string_view exclusion)
    : wildcard_(matcher_of(wildcard)), exclusion_(matcher_of(exclusion)) {}

bool NameFilter::takes(std::string_view name) {
    return (!wildcard_ || matches(*wildcard_, name)) && !(exclusion_ && matches(*exclusion_, name));
}

bool NameFilter::takes(std::string_view name, std::string_view path) {
    const auto either = [&](Matcher& matcher) { return matches(matcher, name) || matches(matcher, path); };
    return (!wildcard_ || either(*wildcard_)) && !(exclusion_ && either(*exclusion_));
}

std::vector<ListedFile> list_files(const FileQuery& query, const Cancellation& cancellation) {
    const std::string path = absolute_path(query.name);
    const FileStatus status = status_of(path);
    if (!status.exists()) {
        return query.must_exist ? throw Error(path + " does not exist") : std::vector<ListedFile>();
    }
    if (!status.is_folder()) {
        return {{path, base_name(path), status}};
    }
    if (query.for_removal && is_same_file(path, "/")) {
        throw Error("files are never removed from the root folder: is a variable empty?");
    }
    Walk walk{query, cancellation};
    walk.enter(path, {});
    std::ranges::sort(walk.found, {}, &ListedFile::path);
    return std::move(walk.found);
}

} // namespace lather
