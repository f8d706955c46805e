#include "engine/repository/repository.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/repository/address.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lather {
namespace {

/// The options by which a step or job entry names its child.
struct ChildLink {
    Node& caller;
    DocumentKind kind;
    std::string id;
    const char* name;
    const char* directory;

    bool is_by_id() const { return caller.text_at("specification_method") == "rep_ref" && !id.empty(); }
};

std::vector<ChildLink> child_links(DocumentKind kind, Node& document) {
    const bool in_job = kind == DocumentKind::Job;
    std::vector<ChildLink> links;
    for (Node& caller : (in_job ? element_at(document, "entries") : document).children) {
        const bool to_job = caller.find("job_object_id") || caller.find("jobname") || caller.find("job_name");
        if (to_job || caller.find("trans_object_id") || caller.find("transname") || caller.find("trans_name")) {
            links.push_back({caller, to_job ? DocumentKind::Job : DocumentKind::Transformation,
                             std::string(caller.text_at(to_job ? "job_object_id" : "trans_object_id")),
                             to_job ? (in_job ? "jobname" : "job_name") : (in_job ? "transname" : "trans_name"),
                             in_job ? "directory" : "directory_path"});
        }
    }
    return links;
}

/// Makes the children that are saved with a document findable where they will lie.
void relink(IncomingObject& each, const RepositoryContents& saved_with, const std::string& base) {
    for (const ChildLink& link : child_links(each.object.kind, each.document)) {
        const std::string name(link.caller.text_at(link.name));
        const std::string directory(link.caller.text_at(link.directory));
        if (link.is_by_id()) {
            if (name.empty()) {
                throw Error(fmt::format("{}: {} names its child only by an id in another repository",
                                        each.object.title(), in_quotes(link.caller.text_at("name"))));
            }
            element_at(link.caller, "specification_method").text = "rep_name";
        }
        if (base != "/" && directory.starts_with('/') &&
            saved_with.find(link.kind, fmt::format("{}/{}", directory, name))) {
            element_at(link.caller, link.directory).text = repository_path(base + directory);
        }
    }
}

std::string_view without_extension(std::string_view file) {
    return file.substr(0, file.size() - (file.ends_with(".ktr") || file.ends_with(".kjb") ? 4 : 0));
}

std::string not_found(DocumentKind kind, const ChildReference& child, const RepositoryContents& contents) {
    const char* const noun = kind == DocumentKind::Job ? "job" : "transformation";
    if (child.method == ChildReference::Method::Id) {
        return fmt::format("the repository has no {} with the id {}", noun, in_quotes(child.id));
    }
    const std::string& directory = contents.directory(child.directory);
    std::vector<std::string> names;
    for (const RepositoryObject& object : contents.objects) {
        if (object.kind == kind && object.directory == directory) {
            names.push_back(object.name);
        }
    }
    return fmt::format("the repository has no {} {} in {}{}", noun, in_quotes(child.name), directory,
                       suggest_names(child.name, names));
}

} // namespace

std::string repository_path(std::string_view path) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(path, '/')) {
        if (part == "..") {
            parts.resize(parts.size() - std::min<std::size_t>(parts.size(), 1));
        } else if (!part.empty() && part != ".") {
            parts.emplace_back(part);
        }
    }
    return '/' + join(parts, "/");
}

std::string document_setting(DocumentKind kind, std::string_view name) {
    return (kind == DocumentKind::Job ? "" : "info/") + std::string(name);
}

std::string RepositoryObject::path() const {
    return (directory == "/" ? "" : directory) + '/' + name;
}

std::string RepositoryObject::title() const {
    return (kind == DocumentKind::Job ? "job " : "transformation ") + path();
}

const std::string& RepositoryContents::directory(std::string_view name) const {
    const std::string path = repository_path(name);
    auto found = std::ranges::find(directories, path);
    if (found == directories.end()) {
        found = std::ranges::find_if(directories, [&](const std::string& each) { return same_name(each, path); });
    }
    if (found == directories.end()) {
        throw Error(
            fmt::format("the repository has no directory {}{}", in_quotes(path), suggest_names(path, directories)));
    }
    return *found;
}

const RepositoryObject* RepositoryContents::find(DocumentKind kind, std::string_view path) const {
    const std::string wanted = repository_path(path);
    std::vector<const RepositoryObject*> alike;
    for (const RepositoryObject& object : objects) {
        if (object.kind == kind && object.name.size() < wanted.size() &&
            same_name(object.name, std::string_view(wanted).substr(wanted.size() - object.name.size())) &&
            same_name(object.path(), wanted)) {
            if (object.path() == wanted) {
                return &object;
            }
            alike.push_back(&object);
        }
    }
    return alike.size() == 1 ? alike.front() : nullptr;
}

const RepositoryObject* RepositoryContents::with_id(DocumentKind kind, std::string_view id) const {
    const auto found =
        std::ranges::find_if(objects, [&](const auto& each) { return each.kind == kind && each.id == id; });
    return found == objects.end() ? nullptr : &*found;
}

std::vector<RepositoryObject> RepositoryContents::under(std::string_view name) const {
    const std::string start = RepositoryObject{.directory = directory(name)}.path();
    std::vector<RepositoryObject> found;
    std::ranges::copy_if(objects, std::back_inserter(found),
                         [&](const auto& each) { return each.path().starts_with(start); });
    std::ranges::sort(found, {},
                      [](const RepositoryObject& each) { return std::tie(each.kind, each.directory, each.name); });
    return found;
}

void Repository::name_children(DocumentKind kind, Node& document, const RepositoryContents& contents) {
    for (const ChildLink& link : child_links(kind, document)) {
        if (const RepositoryObject* const child = link.is_by_id() ? contents.with_id(link.kind, link.id) : nullptr) {
            element_at(link.caller, link.name).text = child->name;
            element_at(link.caller, link.directory).text = child->directory;
        }
    }
}

void Repository::require_may_replace(const RepositoryObject& object, const SaveOptions& options) {
    if (!options.replace) {
        throw Error(object.title() + " exists: to save over it, give --replace");
    }
}

std::vector<std::string> Repository::save(std::vector<IncomingObject> incoming, const SaveOptions& options) {
    RepositoryContents saved_with;
    std::set<std::string> titles;
    for (auto& [object, document] : incoming) {
        object.directory = repository_path(object.directory);
        if (!titles.insert(ascii_lower(object.title())).second) {
            throw Error(object.title() + " is given twice, if letter case is set aside");
        }
        saved_with.objects.push_back(object);
    }
    const std::string base = repository_path(options.directory);
    for (IncomingObject& each : incoming) {
        relink(each, saved_with, base);
        auto& [object, document] = each;
        object.directory = repository_path(base + object.directory);
        element_at(document, document_setting(object.kind, "name")).text = object.name;
        element_at(document, document_setting(object.kind, "directory")).text = object.directory;
    }
    return store(incoming, options);
}

const RepositoryObject* Repository::locate(DocumentKind kind, const ChildReference& child) {
    using Method = ChildReference::Method;
    const std::string path = child.method == Method::Id     ? "id " + child.id
                             : child.method == Method::Name ? '/' + child.directory + '/' + child.name
                                                            : '/' + std::string(without_extension(child.file));
    const auto search = [&](const RepositoryContents& listed) {
        return child.method == Method::Id ? listed.with_id(kind, child.id) : listed.find(kind, path);
    };
    if (const auto kept = located_.find({kind, path}); kept != located_.end()) {
        return kept->second;
    }
    if (const RepositoryObject* const object = known_ ? search(*known_) : nullptr) {
        return located_[{kind, path}] = object;
    }
    if (known_ && child.method == Method::File) {
        return nullptr;
    }
    located_.clear(); // it may have been saved since the last look
    const RepositoryContents& listed = known_.emplace(contents());
    const RepositoryObject* const object = search(listed);
    if (!object && child.method != Method::File) {
        throw Error(not_found(kind, child, listed));
    }
    return object;
}

StoredDocument Repository::find(DocumentKind kind, const ChildReference& child, const Place& caller) {
    const std::lock_guard lock(mutex_);
    // A caller that lies in a file has a URL as its directory.
    const bool by_url = child.method == ChildReference::Method::Name && child.directory.starts_with("file:");
    const RepositoryObject* const object = by_url ? nullptr : locate(kind, child);
    return object ? load(*object) : Library::find(kind, child, caller);
}

} // namespace lather
