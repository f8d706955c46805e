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
};

/// Times with no offset are in `zone`. Throws Error if the reply lacks what the rows should lie in.
Rows read_rows(const RowLayout& layout, const Reply& reply, const Zone& zone);

} // namespace lather::wsdl
