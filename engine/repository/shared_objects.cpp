#include "engine/repository/shared_objects.hpp"

#include "engine/base/password.hpp"
#include "engine/base/text.hpp"
#include "engine/repository/address.hpp"
#include "engine/step/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace lather {
namespace {

using Row = RepositoryRow;

struct SharedKind {
    std::string_view noun;
    std::string_view table;
    std::string_view path;        ///< in a transformation
    std::string_view path_in_job; ///< empty if jobs have none
    std::string_view parts_table;
    std::string_view parts_path;

    std::string_view path_in(DocumentKind kind) const { return kind == DocumentKind::Job ? path_in_job : path; }
    const std::string& key() const { return repository_table(table).columns.front().name; }
};

constexpr std::array<SharedKind, 4> shared_kinds{{
    {"connection", "R_DATABASE", "connection", "connection", "R_DATABASE_ATTRIBUTE", "attributes/attribute"},
    {"partition schema", "R_PARTITION_SCHEMA", "info/partitionschemas/partitionschema", "", "R_PARTITION", "partition"},
    {"slave server", "R_SLAVE", "info/slaveservers/slaveserver", "slaveservers/slaveserver", "", ""},
    {"cluster", "R_CLUSTER", "info/clusterschemas/clusterschema", "", "R_CLUSTER_SLAVE", "slaveservers/name"},
}};

/// Gives a connection's attributes one order, and its port, which may be a variable, both of its places.
void settle_connection(Node& connection) {
    std::map<std::string, std::string> attributes;
    for (const Node& each : take_all(connection, "attributes/attribute")) {
        attributes.emplace(each.text_at("code"), each.text_at("attribute"));
    }
    std::string& port = element_at(connection, "port").text;
    port = port.empty() || port == "-1" ? attributes["PORT_NUMBER"] : port;
    port = port.empty() ? "-1" : port;
    attributes["PORT_NUMBER"] = port;
    for (const auto& [code, value] : attributes) {
        connection.add("attributes/attribute").children = {{"code", code}, {"attribute", value}};
    }
}

Node element_of(const RepositoryRows& rows, const SharedKind& kind, const Row& row) {
    Node element{std::string(kind.path.substr(kind.path.rfind('/') + 1))};
    rows.fill(element, row);
    if (!kind.parts_table.empty()) {
        for (const Row* const part : rows.where(kind.parts_table, kind.key(), row.id())) {
            rows.fill(element.add(kind.parts_path), *part);
        }
    }
    if (kind.table == "R_DATABASE") {
        settle_connection(element);
    }
    return element;
}

void make_storable(const SharedKind& kind, Node& element) {
    if (const std::string password(element.text_at("password"));
        !password.empty() && !password.starts_with("Encrypted ")) {
        element_at(element, "password").text = obscure_password(password);
    }
    if (kind.table == "R_DATABASE") {
        settle_connection(element);
    }
}

/// The name of a setting that `wanted` has and `actual` does not match, or nothing.
std::optional<std::string> unmatched_setting(const Node& wanted, const Node& actual) {
    for (const auto& [address, text] : differences(wanted, actual)) {
        const Node* const other = address.size() == 1 ? actual.find(address.front().name) : nullptr;
        if (!address.empty() &&
            (address.size() > 1 || (other && !is_idle_value(other->text)) || !is_idle_value(text.value_or("")))) {
            return address.front().name;
        }
    }
    return std::nullopt;
}

/// Whether `newer` takes the place of `older`, which has the same name.
bool takes_place(const SharedKind& kind, const Node& newer, const Node& older, SaveOptions::Clash policy) {
    const auto setting = unmatched_setting(newer, older);
    if (setting && policy == SaveOptions::Clash::Refuse) {
        throw Error(fmt::format("another {} {} differs in its {}, and a repository has one of each name: choose with "
                                "--connections keep or --connections replace",
                                kind.noun, in_quotes(newer.text_at("name")), *setting));
    }
    return setting && policy == SaveOptions::Clash::Replace;
}

/// With no id, it gets a new one.
void save_shared(RepositoryStore& store, const SharedKind& kind, const Node& element, const std::string& id) {
    if (!id.empty()) {
        store.remove({kind.table, kind.key(), {id}});
        if (!kind.parts_table.empty()) {
            store.remove({kind.parts_table, kind.key(), {id}});
        }
    }
    RepositoryRows rows = store.new_rows();
    for (const std::string_view table : {"R_DATABASE_TYPE", "R_DATABASE_CONTYPE", "R_SLAVE"}) {
        store.read(rows, table);
    }
    add_type(rows, "R_DATABASE_TYPE", element.text_at("type"));
    add_type(rows, "R_DATABASE_CONTYPE", element.text_at("access"));
    const Row& row = rows.add(kind.table, {{kind.key(), id}}, element);
    for (const Node* const part : element.find_all(kind.parts_path)) {
        rows.add(kind.parts_table, {{kind.key(), row.id()}}, *part);
    }
    if (const auto lost = unmatched_setting(element, element_of(rows, kind, row))) {
        throw Error(fmt::format("a repository has no place for its {}", *lost));
    }
    store.insert_new(rows);
}

} // namespace

RepositoryRows read_shared_rows(RepositoryStore& store) {
    RepositoryRows rows = store.new_rows();
    for (const std::string_view table : {"R_STEP_TYPE", "R_JOBENTRY_TYPE", "R_DATABASE_TYPE", "R_DATABASE_CONTYPE"}) {
        store.read(rows, table);
    }
    for (const SharedKind& kind : shared_kinds) {
        store.read(rows, kind.table);
        if (!kind.parts_table.empty() && !rows.all(kind.table).empty()) {
            store.read(rows, kind.parts_table);
        }
    }
    return rows;
}

void add_shared_objects(const RepositoryRows& rows, DocumentKind kind, Node& document) {
    for (const SharedKind& shared : shared_kinds) {
        for (const Row& row : rows.all(shared.table)) {
            if (!shared.path_in(kind).empty()) {
                document.add(shared.path_in(kind)) = element_of(rows, shared, row);
            }
        }
    }
}

void add_type(RepositoryRows& rows, std::string_view table, std::string_view code, std::string_view description) {
    if (!code.empty() && rows.where(table, "CODE", std::string(code)).empty()) {
        rows.add(table, {{"CODE", std::string(code)}, {"DESCRIPTION", std::string(description)}});
    }
}

void add_known_types(RepositoryRows& rows, const Registry& registry) {
    for (const auto& step : registry.all()) {
        add_type(rows, "R_STEP_TYPE", step.id(), step.type.info.title);
    }
    for (const auto& entry : registry.job_entries.all()) {
        add_type(rows, "R_JOBENTRY_TYPE", entry.id(), entry.type.info.title);
    }
    for (int kind = 0; kind <= static_cast<int>(DatabaseKind::Generic); ++kind) {
        add_type(rows, "R_DATABASE_TYPE", database_kind_name(static_cast<DatabaseKind>(kind)));
    }
}

void save_shared_objects(RepositoryStore& store, std::vector<IncomingObject>& incoming, SaveOptions::Clash policy) {
    const RepositoryRows stored = read_shared_rows(store);
    for (const SharedKind& kind : shared_kinds) {
        struct Known {
            Node element;
            std::string id;
            bool is_changed = false;
        };
        std::map<std::string, Known> known;
        for (const Row& row : stored.all(kind.table)) {
            known[ascii_lower(row["NAME"])] = {element_of(stored, kind, row), row.id()};
        }
        for (auto& [object, document] : incoming) {
            for (Node& element : take_all(document, kind.path_in(object.kind))) {
                make_storable(kind, element);
                Known& other = known[ascii_lower(element.text_at("name"))];
                if (other.element.name.empty() ||
                    within(object.title(), [&] { return takes_place(kind, element, other.element, policy); })) {
                    other = {std::move(element), other.id, true};
                }
            }
        }
        // New ones go first: while one is being replaced, its id would seem free.
        for (const bool is_new : {true, false}) {
            for (const auto& named : known) {
                if (const Known& each = named.second; each.is_changed && each.id.empty() == is_new) {
                    within(fmt::format("{} {}", kind.noun, in_quotes(each.element.text_at("name"))),
                           [&] { save_shared(store, kind, each.element, each.id); });
                }
            }
        }
    }
}

void link_shared_objects(RepositoryRows& rows, const std::string& transformation_id) {
    for (const auto& [code, table] :
         {std::pair("PARTITIONING_SCHEMA", "PARTITION_SCHEMA"), {"cluster_schema", "CLUSTER"}}) {
        std::set<const Row*> used{nullptr};
        for (const Row* const attribute : rows.where("R_STEP_ATTRIBUTE", "CODE", code)) {
            const Row* const target = rows.named(fmt::format("R_{}", table), (*attribute)["VALUE_STR"]);
            if (used.insert(target).second) {
                rows.add(fmt::format("R_TRANS_{}", table),
                         {{"ID_TRANSFORMATION", transformation_id}, {fmt::format("ID_{}", table), target->id()}});
            }
        }
    }
}

} // namespace lather
