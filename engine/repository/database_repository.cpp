#include "engine/base/password.hpp"
#include "engine/base/text.hpp"
#include "engine/repository/documents.hpp"
#include "engine/repository/shared_objects.hpp"
#include "engine/value/calendar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lather {
namespace {

using Access = RepositoryStore::Access;
using Ids = std::vector<std::string>;
using Row = RepositoryRow;

/// Keeps both the number of queries and the memory of an export small.
constexpr std::size_t objects_at_once = 100;
constexpr std::string_view encrypted_mark = "Encrypted ";

Ids ids_in(const RepositoryRows& rows, std::string_view table, std::string_view column) {
    std::set<std::string> ids;
    for (const Row& row : rows.all(table)) {
        ids.insert(row[column]);
    }
    ids.erase("");
    return {ids.begin(), ids.end()};
}

/// Reads the rows that make up these objects, and gives the selections that found them, save for R_VALUE's.
std::vector<RowSelection> read_objects(RepositoryStore& store, RepositoryRows& rows, DocumentKind kind,
                                       const Ids& ids) {
    const DocumentTables& tables = DocumentTables::of(kind);
    std::vector<RowSelection> selections;
    const auto read = [&](std::string_view table, std::string_view column, Ids values) {
        store.read(rows, selections.emplace_back(RowSelection{table, column, std::move(values)}));
    };
    for (const std::string_view table : {tables.own, tables.attributes, tables.notes}) {
        read(table, tables.key, ids);
    }
    read("R_NOTE", "ID_NOTE", ids_in(rows, tables.notes, "ID_NOTE"));
    if (kind == DocumentKind::Job) {
        for (const std::string_view table : {"R_JOBENTRY", "R_JOBENTRY_ATTRIBUTE", "R_JOBENTRY_COPY", "R_JOB_HOP"}) {
            read(table, tables.key, ids);
        }
        selections.push_back({"R_JOBENTRY_DATABASE", tables.key, ids});
        return selections;
    }
    for (const std::string_view table : {"R_STEP", "R_TRANS_HOP", "R_DEPENDENCY"}) {
        read(table, tables.key, ids);
    }
    read("R_STEP_ATTRIBUTE", "ID_STEP", ids_in(rows, "R_STEP", "ID_STEP")); // the column that has an index
    Ids level;
    for (const Row* const attribute : rows.where("R_STEP_ATTRIBUTE", "CODE", "id_condition")) {
        level.push_back((*attribute)["VALUE_NUM"]);
    }
    read("R_CONDITION", "ID_CONDITION", level);
    for (std::set<std::string> seen(level.begin(), level.end()); !level.empty();) {
        read("R_CONDITION", "ID_CONDITION_PARENT", level);
        level = ids_in(rows, "R_CONDITION", "ID_CONDITION");
        std::erase_if(level, [&](const std::string& id) { return !seen.insert(id).second; });
    }
    store.read(rows, {"R_VALUE", "ID_VALUE", ids_in(rows, "R_CONDITION", "ID_VALUE_RIGHT")});
    for (const std::string_view table : {"R_STEP_DATABASE", "R_TRANS_STEP_CONDITION", "R_TRANS_PARTITION_SCHEMA",
                                         "R_TRANS_CLUSTER", "R_TRANS_SLAVE"}) {
        selections.push_back({table, tables.key, ids});
    }
    return selections;
}

void remove_object(RepositoryStore& store, const RepositoryObject& object) {
    const DocumentTables& tables = DocumentTables::of(object.kind);
    RepositoryRows rows;
    store.read(rows, {tables.locks, tables.key, {object.id}});
    if (!rows.all(tables.locks).empty()) {
        const Row& lock = rows.all(tables.locks).front();
        throw Error(fmt::format("it has been locked since {}: {}", lock["LOCK_DATE"], in_quotes(lock["LOCK_MESSAGE"])));
    }
    for (const RowSelection& selection : read_objects(store, rows, object.kind, {object.id})) {
        store.remove(selection);
    }
    store.remove_unused_values(ids_in(rows, "R_VALUE", "ID_VALUE"));
}

/// By id. The root is 0, and has no row.
std::map<std::string, std::string> directory_paths(const RepositoryRows& rows) {
    std::map<std::string, std::string> paths{{"0", "/"}};
    for (Ids open{"0"}; !open.empty();) {
        const std::string parent = std::move(open.back());
        open.pop_back();
        for (const Row* const row : rows.where("R_DIRECTORY", "ID_DIRECTORY_PARENT", parent)) {
            if (paths.emplace(row->id(), repository_path(paths[parent] + '/' + (*row)["DIRECTORY_NAME"])).second) {
                open.push_back(row->id());
            }
        }
    }
    return paths;
}

RepositoryContents contents_of(RepositoryStore& store) {
    RepositoryRows rows;
    store.read(rows, "R_DIRECTORY");
    const auto paths = directory_paths(rows);
    RepositoryContents contents;
    for (const auto& [id, path] : paths) {
        contents.directories.push_back(path);
    }
    std::ranges::sort(contents.directories);
    for (const DocumentKind kind : {DocumentKind::Transformation, DocumentKind::Job}) {
        store.read(rows, DocumentTables::of(kind).own);
        for (const Row& row : rows.all(DocumentTables::of(kind).own)) {
            if (const auto path = paths.find(row["ID_DIRECTORY"]); path != paths.end()) {
                contents.objects.push_back({kind, path->second, row["NAME"], row.id()});
            }
        }
    }
    return contents;
}

/// Makes it where it is missing. Kettle does not tell directories apart by letter case.
std::string directory_id(RepositoryRows& rows, std::string_view path) {
    std::string id = "0";
    for (const std::string_view name : split(path, '/')) {
        if (!name.empty()) {
            const auto inside = rows.where("R_DIRECTORY", "ID_DIRECTORY_PARENT", id);
            const auto found =
                std::ranges::find_if(inside, [&](const Row* row) { return same_name((*row)["DIRECTORY_NAME"], name); });
            id = found != inside.end()
                     ? (*found)->id()
                     : rows.add("R_DIRECTORY", {{"ID_DIRECTORY_PARENT", id}, {"DIRECTORY_NAME", std::string(name)}})
                           .id();
        }
    }
    return id;
}

std::string now() {
    return kettle_time_text(Zone::local().to_civil(current_instant()));
}

void log_operation(RepositoryRows& rows, const std::string& user, const std::string& operation) {
    rows.add("R_REPOSITORY_LOG",
             {{"REP_VERSION", "5.0"}, {"LOG_DATE", now()}, {"LOG_USER", user}, {"OPERATION_DESC", operation}});
}

class KettleRepository final : public DatabaseRepository {
public:
    KettleRepository(ConnectionSettings settings, const Registry& registry, Cancellation stop)
        : settings_(std::move(settings)), registry_(registry), stop_(std::move(stop)), maps_(registry) {}

    RepositoryContents contents() override {
        RepositoryStore store = open(Access::Read);
        return contents_of(store);
    }

    void log_in(const std::string& user, const std::string& password) override {
        RepositoryRows rows;
        open(Access::Read).read(rows, "R_USER");
        const auto is_known = [&](const Row& row) {
            return same_name(row["LOGIN"], user) && row["ENABLED"] != "N" &&
                   reveal_password(std::string(encrypted_mark) + row["PASSWORD"]) == reveal_password(password);
        };
        if (std::ranges::none_of(rows.all("R_USER"), is_known)) {
            throw Error(user.empty() ? "no user is given"
                                     : "the user " + in_quotes(user) + " or the password is wrong");
        }
    }

    void read_each(std::span<const RepositoryObject> objects, const Visitor& visit) override {
        RepositoryStore store = open(Access::Read);
        const RepositoryContents listed = contents_of(store);
        const RepositoryRows shared = read_shared_rows(store);
        while (!objects.empty()) {
            const DocumentKind kind = objects.front().kind;
            Ids ids;
            while (ids.size() < std::min(objects.size(), objects_at_once) && objects[ids.size()].kind == kind) {
                ids.push_back(objects[ids.size()].id);
            }
            RepositoryRows rows = shared;
            read_objects(store, rows, kind, ids);
            for (const RepositoryObject& object : objects.first(ids.size())) {
                visit(object, [&] {
                    Node document = whole_document(rows, object, UnknownTypes::Refused);
                    name_children(kind, document, listed);
                    return document;
                });
            }
            objects = objects.subspan(ids.size());
        }
    }

    void create(const std::string& admin_password) override {
        const std::string obscured = obscure_password(admin_password);
        if (!obscured.starts_with(encrypted_mark)) {
            throw Error("the password of a repository's user cannot hold a variable");
        }
        RepositoryStore store = open(Access::Create);
        RepositoryRows rows = store.new_rows();
        rows.add("R_VERSION",
                 {{"MAJOR_VERSION", "5"}, {"MINOR_VERSION", "0"}, {"UPGRADE_DATE", now()}, {"IS_UPGRADE", "N"}});
        rows.add("R_USER", {{"LOGIN", "admin"},
                            {"PASSWORD", obscured.substr(encrypted_mark.size())},
                            {"NAME", "Administrator"},
                            {"ENABLED", "Y"}});
        for (const std::string_view access : {"Native", "ODBC", "OCI", "Plugin", "JNDI"}) {
            add_type(rows, "R_DATABASE_CONTYPE", access, access);
        }
        for (const std::string_view level : {"Error", "Minimal", "Basic", "Detailed", "Debug", "Rowlevel"}) {
            add_type(rows, "R_LOGLEVEL", level, level);
        }
        add_known_types(rows, registry_);
        log_operation(rows, "admin", "Creation of the repository");
        store.insert_new(rows);
        store.commit();
    }

    std::string sync_types(bool dry_run) override {
        RepositoryStore store = open(dry_run ? Access::Read : Access::Write);
        RepositoryRows rows = read_shared_rows(store);
        add_known_types(rows, registry_);
        if (!dry_run) {
            store.insert_new(rows);
            store.commit();
        }
        return store.script_for_new(rows);
    }

private:
    RepositoryStore open(Access access) const { return {settings_, access, stop_}; }

    Node whole_document(const RepositoryRows& rows, const RepositoryObject& object, UnknownTypes unknown) {
        Node document = within(object.title(), [&] { return read_document(rows, object, maps_, unknown); });
        add_shared_objects(rows, object.kind, document);
        return document;
    }

    StoredDocument load(const RepositoryObject& object) override {
        std::shared_ptr<const Node>& document = loaded_[object.title()];
        if (!document) {
            RepositoryStore store = open(Access::Read);
            RepositoryRows rows = read_shared_rows(store);
            read_objects(store, rows, object.kind, {object.id});
            document = std::make_shared<const Node>(whole_document(rows, object, UnknownTypes::Bare));
        }
        return {document, {.directory = object.directory}};
    }

    /// Saves the directories and types that the objects need, and gives the id of each one's directory.
    Ids make_room(RepositoryStore& store, std::vector<IncomingObject>& incoming) const {
        RepositoryRows rows = read_shared_rows(store);
        store.read(rows, "R_DIRECTORY");
        add_known_types(rows, registry_);
        Ids directories;
        for (const auto& [object, document] : incoming) {
            directories.push_back(directory_id(rows, object.directory));
            const bool is_job = object.kind == DocumentKind::Job;
            for (const Node* const element : document.find_all(is_job ? "entries/entry" : "step")) {
                add_type(rows, is_job ? "R_JOBENTRY_TYPE" : "R_STEP_TYPE", element->text_at("type"));
            }
        }
        auto paths = directory_paths(rows);
        for (std::size_t index = 0; index < incoming.size(); ++index) {
            auto& [object, document] = incoming[index];
            object.directory = paths[directories[index]];
            element_at(document, document_setting(object.kind, "directory")).text = object.directory;
        }
        store.insert_new(rows);
        return directories;
    }

    std::vector<std::string> store(std::vector<IncomingObject>& incoming, const SaveOptions& options) override {
        RepositoryStore store = open(Access::Write);
        const RepositoryContents listed = contents_of(store);
        const Ids directories = make_room(store, incoming);
        save_shared_objects(store, incoming, options.shared);
        const RepositoryRows shared = read_shared_rows(store);
        std::vector<std::string> warnings;
        for (std::size_t index = 0; index < incoming.size(); ++index) {
            RepositoryObject& object = incoming[index].object;
            const RepositoryObject* const old = listed.find(object.kind, object.path());
            if (old) {
                require_may_replace(*old, options);
            }
            object.id = old ? old->id : "";
            within(object.title(), [&] {
                RepositoryRows rows = shared;
                for (const std::string& warning :
                     write_document(rows, object, directories[index], std::move(incoming[index].document), maps_)) {
                    warnings.push_back(object.title() + ": " + warning);
                }
                link_shared_objects(rows, object.id);
                log_operation(rows, options.user, "save " + object.title());
                if (old) {
                    remove_object(store, *old);
                }
                store.insert_new(rows);
            });
        }
        store.commit();
        return warnings;
    }

    ConnectionSettings settings_;
    const Registry& registry_;
    Cancellation stop_;
    AttributeMaps maps_;
    std::map<std::string, std::shared_ptr<const Node>> loaded_;
};

} // namespace

std::unique_ptr<DatabaseRepository> open_database_repository(const ConnectionSettings& settings,
                                                             const Registry& registry, const Cancellation& stop) {
    return std::make_unique<KettleRepository>(settings, registry, stop);
}

} // namespace lather
