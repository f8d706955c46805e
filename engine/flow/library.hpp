#pragma once

#include "engine/document/node.hpp"

#include <memory>

namespace lather {

enum class DocumentKind { Transformation, Job };

/// Where a transformation or job lies: in a file, in a repository, or, in a file repository, both.
struct Place {
    std::string file;      ///< a plain path, or empty
    std::string directory; ///< the repository's directory, such as "/" or "/sales/daily"; empty outside one
};

/// A <transformation> or <job> element, and where it came from.
struct StoredDocument {
    std::shared_ptr<const Node> document;
    Place place;
};

/// How a job entry or a step names its child, with variables replaced.
struct ChildReference {
    enum class Method { File, Name, Id };

    Method method = Method::File;
    std::string file; ///< a path or a file: URL. From Kettle 7 on, it may be "DIRECTORY/NAME" in a repository
    std::string directory;
    std::string name;
    std::string id; ///< of the object in a repository
};

/// Where every child is found. This class knows files, and a repository extends it. Safe on any thread.
class Library {
public:
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    virtual ~Library();

    /// `caller` is where the calling job or transformation lies. Throws an Error that says where it looked.
    /// A loop calls this for every run of its child, so what it finds is kept.
    virtual StoredDocument find(DocumentKind kind, const ChildReference& child, const Place& caller);

    /// A file's document, which is parsed again only once the file has changed.
    std::shared_ptr<const Node> read(const std::string& path);

private:
    struct Cache;
    std::unique_ptr<Cache> cache_;
};

} // namespace lather
