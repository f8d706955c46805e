#include "engine/flow/library.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/document/document.hpp"
#include "engine/io/file_name.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

namespace lather {
namespace {

namespace fs = std::filesystem;

/// A loop that writes a new file for each run must not keep them all.
constexpr std::size_t most_documents_kept = 256;

using Version = std::tuple<ino_t, off_t, time_t, long>;

Version version_of(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
        throw system_failure("cannot read " + path);
    }
    return {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

const char* extension_of(DocumentKind kind) {
    return kind == DocumentKind::Job ? ".kjb" : ".ktr";
}

/// From the repository's root.
fs::path declared_directory(const Node& document) {
    return fs::path(document.text_at(document.find("info") ? "info/directory" : "directory")).relative_path();
}

/// The folders that may stand for the repository's root, the likeliest first.
std::vector<fs::path> project_folders(const std::string& file, const Node& document) {
    const fs::path own = fs::absolute(file).lexically_normal().parent_path();
    std::vector<fs::path> folders{own};
    // A folder that anyone may write to, such as /tmp, is no part of a project.
    for (fs::path above = own.parent_path(); above.has_relative_path(); above = above.parent_path()) {
        if ((fs::status(above).permissions() & fs::perms::others_write) != fs::perms::none) {
            break;
        }
        folders.insert(above / declared_directory(document) == own ? folders.begin() : folders.end(), above);
    }
    return folders;
}

} // namespace

struct Library::Cache {
    std::mutex mutex;
    std::map<std::string, std::pair<Version, std::shared_ptr<const Node>>> documents;
};

Library::Library() : cache_(std::make_unique<Cache>()) {}

Library::~Library() = default;

StoredDocument Library::find(DocumentKind kind, const ChildReference& child, const Place& caller) {
    const bool by_file = child.method == ChildReference::Method::File;
    if (!by_file && child.name.empty()) {
        throw Error(fmt::format("the child has the id {} in a repository, and none is open", in_quotes(child.id)));
    }
    const std::string path = local_path(by_file ? child.file : child.directory + '/' + child.name);
    const auto first_of = [&](const std::vector<fs::path>& candidates) -> std::optional<StoredDocument> {
        for (const fs::path& candidate : candidates) {
            for (const std::string& file : {candidate.string(), candidate.string() + extension_of(kind)}) {
                const bool fits = by_file || file.ends_with(extension_of(kind));
                if (std::error_code absent; fits && fs::is_regular_file(file, absent)) {
                    return StoredDocument{read(file), {file}};
                }
            }
        }
        return std::nullopt;
    };
    const fs::path folder = fs::path(caller.file).parent_path();
    if (const auto found =
            by_file || child.directory.starts_with("file:") ? first_of({path, folder / path}) : std::nullopt) {
        return *found;
    }
    // What is left may be a place in a repository, which the project's folder then stands for.
    if (!caller.file.empty()) {
        std::vector<fs::path> candidates = project_folders(caller.file, *read(caller.file));
        for (fs::path& each : candidates) {
            each /= fs::path(path).relative_path();
        }
        if (const auto found = first_of(candidates)) {
            return *found;
        }
        // Objects that were exported one by one lie side by side, and still say where they came from.
        const auto beside = first_of({folder / fs::path(path).filename()});
        if (beside && declared_directory(*beside->document) == fs::path(path).parent_path().relative_path()) {
            return *beside;
        }
    }
    if (by_file) {
        return {read(path), {path}};
    }
    throw Error(fmt::format("no repository is open, and the project's folder has no {}",
                            in_quotes(fs::path(path).lexically_normal().string() + extension_of(kind))));
}

std::shared_ptr<const Node> Library::read(const std::string& path) {
    const Version version = version_of(path);
    const std::lock_guard lock(cache_->mutex);
    auto& documents = cache_->documents;
    if (const auto kept = documents.find(path); kept != documents.end() && kept->second.first == version) {
        return kept->second.second;
    }
    if (documents.size() >= most_documents_kept) {
        documents.clear();
    }
    auto document = std::make_shared<const Node>(load_document(path));
    documents[path] = {version, document};
    return document;
}

} // namespace lather
