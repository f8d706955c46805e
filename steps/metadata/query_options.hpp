#pragma once

#include "gateway/metadata/result.hpp"
#include "gateway/metadata/where.hpp"

namespace lather {

class Environment;

/// What MetadataInput and MetadataQuery share: a service, and a query for it.
struct QueryOptions {
    struct Parameter {
        std::string name;
        std::string value;
        std::string field;
    };

    metadata::Settings service;
    std::string id;
    std::string select;
    std::string where;
    std::string sort;
    std::vector<Parameter> parameters;
    std::int64_t limit = -1;
    int page_size = metadata::default_page_size;

    /// With `from_fields`, a parameter may take its value from an incoming field.
    void describe_query(Spec& spec, bool from_fields);
    /// Throws Error for options that cannot be right. Connects to nothing.
    void validate(const Environment& environment) const;
    /// `field_value` is as in WhereScope, and serves the parameters too.
    metadata::Query query(const Environment& environment,
                          const decltype(metadata::WhereScope::field_value)& field_value = {}) const;
};

/// Throws Error for settings that cannot be right, or an empty `id`.
void validate_service(const metadata::Settings& service, const std::string& id, const Environment& environment);

} // namespace lather
