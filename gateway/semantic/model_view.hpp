#pragma once

#include "gateway/semantic/identity.hpp"
#include "gateway/semantic/model.hpp"
#include "gateway/semantic/query.hpp"

namespace lather::gateway {

/// The first rule that names the caller; one that restricts nothing if the model has no rules; else null.
const Rule* rule_for(const Model& model, const Identity& caller);

/// What one caller sees of a model. Reads and writes reach a model only through this, so its rules bind them all.
class ModelView {
public:
    /// Only the rows whose field has one of the filter's values.
    struct RowLimit {
        const ModelField* field = nullptr;
        ModelQuery::Filter filter;
    };

    /// Throws a Refusal if the model has rules and none names the caller.
    ModelView(std::shared_ptr<const Model> model, const Identity& caller);

    const Model& model() const { return *model_; }
    const std::vector<const ModelField*>& fields() const { return fields_; }
    const std::vector<const Measure*>& measures() const { return measures_; }
    const std::vector<RowLimit>& row_limits() const { return row_limits_; }

private:
    std::shared_ptr<const Model> model_;
    std::vector<const ModelField*> fields_;
    std::vector<const Measure*> measures_;
    std::vector<RowLimit> row_limits_;
};

} // namespace lather::gateway
