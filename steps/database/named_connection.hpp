#pragma once

#include "engine/base/variables.hpp"
#include "engine/database/connection_settings.hpp"
#include "engine/step/environment.hpp"
#include "engine/step/run_facts.hpp"

namespace lather {

/// One of the connections of the transformation or job.
inline ConnectionSettings settings_named(std::string_view connection, const Environment& environment) {
    const Variables& variables = environment.variables();
    const Node& node = find_connection(*environment.run_facts().document, variables.expand_all(connection));
    return ConnectionSettings::from_kettle(node, variables);
}

} // namespace lather
