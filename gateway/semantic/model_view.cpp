#include "gateway/semantic/model_view.hpp"

#include "gateway/semantic/names.hpp"

namespace lather::gateway {
namespace {

/// A caller who lacks an attribute gets no value from it, and so no rows.
std::vector<ModelQuery::Text> values_for(const Rule::Rows& rows, const Identity& caller) {
    constexpr std::string_view attribute_prefix = "$user.";
    std::vector<ModelQuery::Text> values;
    for (const std::string& value : rows.values) {
        if (value == "$user") {
            values.insert(values.end(), caller.name.empty() ? 0 : 1, caller.name);
        } else if (!value.starts_with(attribute_prefix)) {
            values.emplace_back(value);
        } else if (const auto found = caller.attributes.find(value.substr(attribute_prefix.size()));
                   found != caller.attributes.end()) {
            values.insert(values.end(), found->second.begin(), found->second.end());
        }
    }
    return values;
}

} // namespace

const Rule* rule_for(const Model& model, const Identity& caller) {
    static const Rule everything;
    for (const Rule& rule : model.rules) {
        if (Identity::lists(rule.users, caller.name) ||
            std::ranges::find_first_of(caller.roles, rule.roles) != caller.roles.end()) {
            return &rule;
        }
    }
    return model.rules.empty() ? &everything : nullptr;
}

ModelView::ModelView(std::shared_ptr<const Model> model, const Identity& caller) : model_(std::move(model)) {
    const Rule* const rule = rule_for(*model_, caller);
    if (!rule) {
        throw Refusal(Refusal::Reason::Forbidden, "no rule of model " + in_quotes(model_->name) + " names this login");
    }
    const auto shown = [&](const Label& label) { return std::ranges::count(rule->hidden, label.name) == 0; };
    for (const ModelField& field : model_->fields) {
        if (shown(field)) {
            fields_.push_back(&field);
        }
    }
    for (const Measure& measure : model_->measures) {
        if (shown(measure)) {
            measures_.push_back(&measure);
        }
    }
    for (const Rule::Rows& rows : rule->rows) {
        row_limits_.push_back(
            {&model_->fields[rows.field], {.operation = ModelQuery::Operator::In, .values = values_for(rows, caller)}});
    }
}

} // namespace lather::gateway
