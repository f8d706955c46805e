#pragma once

#include "engine/base/variables.hpp"
#include "engine/step/entry.hpp"
#include "engine/step/run_facts.hpp"
#include "engine/value/conventions.hpp"
#include "steps/database/link.hpp"

namespace lather {

/// Opens one of the job's connections, on which each statement is committed by itself.
inline std::unique_ptr<Database> connect(std::string_view connection, const Environment& environment) {
    const Variables& variables = environment.variables();
    const Node& node = find_connection(*environment.run_facts().document, variables.expand_all(connection));
    return open_database(ConnectionSettings::from_kettle(node, variables), environment.conventions().zone,
                         environment.cancellation());
}

} // namespace lather
