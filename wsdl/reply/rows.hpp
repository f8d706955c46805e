#pragma once

#include "engine/data/batch.hpp"
#include "engine/data/faults.hpp"
#include "engine/value/zone.hpp"

namespace lather::wsdl {

class Reply;
class RowLayout;

struct Rows {
    Batch batch;
    /// Of values that do not fit their columns, which hold nulls there, and of values that have no column.
    Faults faults;
    /// For each list around the rows, outermost first: how many rows come before each of its items.
    std::vector<RowList> groups;
    /// A hash of each row of a page, where equal columns need not mean the same row. Else it has no column.
    Batch fingerprints = Batch();
    /// Where there are no rows: what the reply says instead, if that looks like an error. Mostly JSON.
    std::string errors;
    /// The paths of other lists that hold values.
    std::vector<std::string> lists_left_out;
};

/// Times with no offset are in `zone`. Throws Error if the reply lacks what the rows should lie in.
Rows read_rows(const RowLayout& layout, const Reply& reply, const Zone& zone);

} // namespace lather::wsdl
