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

} // namespace

struct Library::Cache {
    std::mutex mutex;
    std::map<std::string, std::pair<Version, std::shared_ptr<const Node>>> documents;
};

Library::Library() : cache_(std::make_unique<Cache>()) {}

Library::~Library() = default;

StoredDocument Library::find(DocumentKind kind, const ChildReference& child, const Place& caller) {
    if (child.method != ChildReference::Method::File) {
        throw Error(fmt::format("{} lies in a repository, and none is open",
                                in_quotes(child.name.empty() ? child.id : child.directory + "/" + child.name)));
    }
    const std::string path = local_path(child.file);
    const std::string beside_caller = fs::path(caller.file).parent_path() / path;
    const char* const extension = kind == DocumentKind::Job ? ".kjb" : ".ktr";
    for (const std::string& file : {path, path + extension, beside_caller, beside_caller + extension}) {
        if (std::error_code absent; fs::is_regular_file(file, absent)) {
            return {read(file), {file}};
        }
    }
    return {read(path), {path}};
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
