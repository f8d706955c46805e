// Between a transformation's or job's XML and its rows.
#pragma once

#include "engine/repository/attribute_map.hpp"
#include "engine/repository/repository.hpp"
#include "engine/repository/tables.hpp"

namespace lather {

/// The tables that transformations and jobs have a counterpart of.
struct DocumentTables {
    std::string_view own;
    std::string_view key;
    std::string_view attributes;
    std::string_view notes;
    std::string_view locks;

    static const DocumentTables& of(DocumentKind kind);
};

/// What Kettle's tables have no place for is an attribute of the document, with this and an Address as its code.
/// Its number is 1 for an element that the other rows imply and the document lacks.
inline constexpr std::string_view own_code_mark = "lather:";

/// What becomes of a step or entry of a type whose attributes are unknown: left for the engine to refuse if it is to
/// run, or refused at once.
enum class UnknownTypes { Bare, Refused };

Error unknown_type(const Node& element);

/// Without the objects that documents share.
Node read_document(const RepositoryRows& rows, const RepositoryObject& object, AttributeMaps& maps,
                   UnknownTypes unknown);

/// Adds the rows from which read_document gives `document`, and sets the object's id if it has none. `rows` holds the
/// type tables and the shared objects, which the document no longer has. Gives warnings.
std::vector<std::string> write_document(RepositoryRows& rows, RepositoryObject& object, const std::string& directory_id,
                                        Node document, AttributeMaps& maps);

} // namespace lather
