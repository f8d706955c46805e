#include "steps/metadata/query_options.hpp"

#include "engine/base/variables.hpp"
#include "engine/step/environment.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/step/spec.hpp"
#include "gateway/http/url.hpp"

namespace lather {

void QueryOptions::describe_query(Spec& spec, bool from_fields) {
    service.describe(spec);
    spec.location("id", id, "The model or table: its id or its code.");
    spec.location("select", select, "The fields and measures to read, with commas between. Empty reads every field.");
    spec.text("where", where, "The filter, in SQL's style: SALARY > ${LEAST} and NAME starts with 'A'.");
    spec.location("sort", sort, "The order, such as HIRE_DATE:desc, NAME.");
    spec.list("parameters/parameter", parameters, "Values for the model's parameters.", [&](Parameter& parameter) {
        spec.location("name", parameter.name, "The parameter.");
        spec.location("value", parameter.value, "Its value. Dates are written as 2024-01-31.");
        if (from_fields) {
            spec.field("field", parameter.field, "The incoming field that holds its value, instead.");
        }
    });
    spec.integer("limit", limit, "The most rows that a query gives. -1 for no limit.");
    spec.integer("page_size", page_size, "The rows to fetch in one call.");
}

void QueryOptions::validate(const Environment& environment) const {
    validate_service(service, id, environment);
    if (page_size < 1) {
        throw Error("the page size must be 1 or more");
    }
}

metadata::Query QueryOptions::query(const Environment& environment,
                                    const decltype(metadata::WhereScope::field_value)& field_value) const {
    const auto expand = [&](std::string_view text) {
        const Variables& variables = environment.variables();
        if (!environment.run_facts().checking) {
            return variables.expand_all(text);
        }
        std::string expanded = variables.expand(text);
        return expanded.starts_with("${") ? "" : expanded;
    };
    metadata::Query query{{.columns = metadata::parse_columns(select),
                           .filters = metadata::parse_where(where, {expand, field_value}),
                           .sorts = metadata::parse_sorts(sort),
                           .limit = limit < 0 ? std::nullopt : std::optional(limit)},
                          id};
    for (const Parameter& each : parameters) {
        query.arguments.push_back({each.name, each.field.empty() ? each.value : field_value(each.field, each.name)});
    }
    return query;
}

void validate_service(const metadata::Settings& service, const std::string& id, const Environment& environment) {
    if (service.url.empty() || id.empty()) {
        throw Error(service.url.empty() ? "no url is given for the service" : "no id of a model or table is given");
    }
    if (!environment.run_facts().checking) {
        parse_url(service.url);
    }
    service.connection.http.validate();
}

} // namespace lather
