#include "steps/groups/duplicates.hpp"

#include "engine/base/text.hpp"
#include "engine/data/keys.hpp"

namespace lather {

void DuplicateOptions::describe(Spec& spec) {
    spec.flag("reject_duplicate_row", reject, "Sends duplicates to the error hop, if there is one.");
    spec.expanded("error_description", description, "The description that they get there.");
}

DuplicateRejecter::DuplicateRejecter(const DuplicateOptions& options, const std::vector<std::string>& keys,
                                     const Binding& binding)
    : active_(options.reject && binding.has_error_hop()), fault_{0, join(keys, ","), options.description} {}

void DuplicateRejecter::reject_others(const Batch& batch, const RowList& kept, Context& context) const {
    if (!active_ || kept.size() == batch.rows()) {
        return;
    }
    Faults faults;
    faults.reserve(batch.rows() - kept.size());
    for (std::size_t row = 0, next = 0; row < batch.rows(); ++row) {
        if (next < kept.size() && kept[next] == row) {
            ++next;
        } else {
            faults.emplace_back(fault_).row = row;
        }
    }
    context.reject(batch, std::move(faults));
}

std::vector<std::size_t> compared_fields(const Schema& schema, const std::vector<std::string>& names) {
    return names.empty() ? all_indexes(schema) : schema.indexes_of(names);
}

} // namespace lather
