#pragma once

#include "engine/data/key_table.hpp"

namespace lather {

/// A KeyTable for the values of one field, such as the listed values that a step looks rows up in.
class ValueTable {
public:
    ValueTable(const Field& field, const Conventions& conventions)
        : table_(KeyEncoder(Schema({field}), {0}, conventions)) {}

    std::size_t size() const { return table_.size(); }
    std::size_t bytes() const { return table_.bytes(); }
    RowList insert(const Column& values) { return table_.insert(Batch({values}, values.size())); }
    RowList find(const Column& values) const { return table_.find(Batch({values}, values.size())); }

private:
    KeyTable table_;
};

} // namespace lather
