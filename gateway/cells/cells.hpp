// Values as the metadata service and its client exchange them: Cell and Row in wsdl/IMetaWebService.wsdl.
// Zoneless times are spelled and read in `zone`.
#pragma once

#include "engine/data/batch.hpp"
#include "engine/database/sql_type.hpp"
#include "engine/value/zone.hpp"

namespace pugi {
class xml_node;
}

namespace lather {

/// Whether the type's cells are in UTC, and say so.
inline bool carries_zone(SqlType type) {
    return type == SqlType::TimestampWithZone || type == SqlType::TimeWithZone;
}

/// Appends <r><c>..</c></r> for each row. `types` has each column's declared type.
void append_rows(std::string& xml, const Batch& rows, std::span<const SqlType> types, const Zone& zone);

/// The r children of `parent`. A cell that is not of its field's type becomes a null and a Fault.
/// Throws Error for a row with the wrong number of cells.
Batch read_rows(pugi::xml_node parent, const Schema& schema, const Zone& zone, Faults& faults);

/// A cell's content, not yet escaped, and its form attribute.
struct Cell {
    std::string text;
    std::string form;
};

Cell to_cell(const Value& value, Type type, const Zone& zone);
/// The text that a cell stands for; nothing for a null. Throws ValueError.
std::optional<std::string> cell_text(std::string_view content, std::string_view form);

} // namespace lather
