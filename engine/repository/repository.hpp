// Transformations and jobs by directory and name: in a folder, or in Kettle's R_* tables.
#pragma once

#include "engine/flow/library.hpp"

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace lather {

class Cancellation;
class Registry;
struct ConnectionSettings;

struct RepositoryObject {
    DocumentKind kind = DocumentKind::Transformation;
    std::string directory; ///< "/" or "/sales/daily"
    std::string name;
    std::string id;

    std::string path() const;
    /// For messages: "job /sales/nightly".
    std::string title() const;
};

struct RepositoryContents {
    std::vector<std::string> directories; ///< sorted, with "/"
    std::vector<RepositoryObject> objects;

    /// As the repository spells it. Throws an Error that offers the nearest.
    const std::string& directory(std::string_view name) const;
    /// Letter case counts only where it tells two apart. Null if there is none.
    const RepositoryObject* find(DocumentKind kind, std::string_view path) const;
    const RepositoryObject* with_id(DocumentKind kind, std::string_view id) const;
    /// In a directory and all below it.
    std::vector<RepositoryObject> under(std::string_view name) const;
};

/// From the root, with no `.`, `..` or empty part.
std::string repository_path(std::string_view path);
/// Where a document says its name or directory.
std::string document_setting(DocumentKind kind, std::string_view name);

struct IncomingObject {
    RepositoryObject object;
    Node document;
};

struct SaveOptions {
    /// What becomes of a connection, partition schema, slave server or cluster that is stored with other settings.
    enum class Clash { Refuse, Keep, Replace };

    std::string directory = "/"; ///< put before each object's own
    bool replace = false;        ///< objects that exist
    Clash shared = Clash::Refuse;
    std::string user = "admin";
};

class Repository : public Library {
public:
    /// `read` gives the object's document whole, or throws Error.
    using Visitor = std::function<void(const RepositoryObject& object, const std::function<Node()>& read)>;

    virtual RepositoryContents contents() = 0;
    /// For copying. A child that is named by id gets its directory and name too.
    virtual void read_each(std::span<const RepositoryObject> objects, const Visitor& visit) = 0;
    /// Throws unless the repository has no users, or has this one.
    virtual void log_in(const std::string& /*user*/, const std::string& /*password*/) {}

    /// All or none. Gives warnings. Children that are named by id, which means nothing here, are saved by name.
    std::vector<std::string> save(std::vector<IncomingObject> incoming, const SaveOptions& options);

    /// A child that is named by file is looked for here first, as in Kettle.
    StoredDocument find(DocumentKind kind, const ChildReference& child, const Place& caller) final;

protected:
    /// For running. Calls never overlap.
    virtual StoredDocument load(const RepositoryObject& object) = 0;
    virtual std::vector<std::string> store(std::vector<IncomingObject>& incoming, const SaveOptions& options) = 0;

    static void name_children(DocumentKind kind, Node& document, const RepositoryContents& contents);
    static void require_may_replace(const RepositoryObject& object, const SaveOptions& options);

private:
    const RepositoryObject* locate(DocumentKind kind, const ChildReference& child);

    std::mutex mutex_;
    std::optional<RepositoryContents> known_;
    std::map<std::pair<DocumentKind, std::string>, const RepositoryObject*> located_;
};

/// DIRECTORY/NAME.ktr and .kjb under a folder, with connections as NAME.kdb at its top.
std::unique_ptr<Repository> open_file_repository(const std::string& folder, bool read_only = false);

/// It connects only while it reads or writes, so a long job holds no connection to it.
class DatabaseRepository : public Repository {
public:
    /// Makes the tables, with the one user `admin`.
    virtual void create(const std::string& admin_password) = 0;
    /// Adds the step, job entry and database types that Lather has and the repository lacks. Gives the SQL.
    virtual std::string sync_types(bool dry_run) = 0;
};

std::unique_ptr<DatabaseRepository> open_database_repository(const ConnectionSettings& settings,
                                                             const Registry& registry, const Cancellation& stop);

} // namespace lather
