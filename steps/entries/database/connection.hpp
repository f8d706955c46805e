#pragma once

#include "engine/step/entry.hpp"
#include "engine/value/conventions.hpp"
#include "steps/database/link.hpp"
#include "steps/database/named_connection.hpp"

namespace lather {

/// Opens one of the job's connections, on which each statement is committed by itself.
inline std::unique_ptr<Database> connect(std::string_view connection, const Environment& environment) {
    return open_database(settings_named(connection, environment), environment.conventions().zone,
                         environment.cancellation());
}

} // namespace lather
