// What all documents of a database repository share: the type tables, and by name the connections, partition
// schemas, slave servers and clusters.
#pragma once

#include "engine/repository/repository.hpp"
#include "engine/repository/store.hpp"

namespace lather {

RepositoryRows read_shared_rows(RepositoryStore& store);

/// As in Kettle, each document gets them all.
void add_shared_objects(const RepositoryRows& rows, DocumentKind kind, Node& document);

/// Adds a row to a type table, unless the code is there.
void add_type(RepositoryRows& rows, std::string_view table, std::string_view code, std::string_view description = {});
/// Of every step, job entry and database that Lather has.
void add_known_types(RepositoryRows& rows, const Registry& registry);

/// Moves the shared objects out of the documents and into the repository.
void save_shared_objects(RepositoryStore& store, std::vector<IncomingObject>& incoming, SaveOptions::Clash policy);
/// Notes the partition schemas and clusters that a transformation's steps use, which Spoon then does not delete.
void link_shared_objects(RepositoryRows& rows, const std::string& transformation_id);

} // namespace lather
