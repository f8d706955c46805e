#pragma once

#include "engine/step/step.hpp"

namespace lather {

/// A constant for an existing field, as If field value is null and Set field value to a constant spell it.
struct SubstituteOptions {
    std::string text;
    std::string mask;
    bool empty_string = false;
};

/// That constant in the field's type. As in Kettle, one that does not convert fails only the rows that need it.
class Substitute {
public:
    Substitute(const SubstituteOptions& options, const Schema& schema, std::size_t index,
               const Conventions& conventions);

    std::size_t index() const { return index_; }
    /// One row.
    const Column& value() const { return value_; }
    bool is_bad() const { return !fault_.message.empty(); }
    Fault fault_at(std::size_t row) const { return {row, fault_.field, fault_.message}; }

private:
    std::size_t index_;
    Column value_;
    Fault fault_;
};

} // namespace lather
