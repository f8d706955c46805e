// What the two steps that drop duplicate rows have in common.
#pragma once

#include "engine/step/step.hpp"

namespace lather {

struct DuplicateOptions {
    bool reject = false;
    std::string description;

    void describe(Spec& spec);
};

/// Sends duplicates to the error hop, if the step is set up for that.
class DuplicateRejecter {
public:
    DuplicateRejecter(const DuplicateOptions& options, const std::vector<std::string>& keys, const Binding& binding);

    bool active() const { return active_; }
    /// Rejects the rows that are not among `kept`, which is in order.
    void reject_others(const Batch& batch, const RowList& kept, Context& context) const;

private:
    bool active_;
    Fault fault_;
};

/// All fields, if none is named.
std::vector<std::size_t> compared_fields(const Schema& schema, const std::vector<std::string>& names);

} // namespace lather
