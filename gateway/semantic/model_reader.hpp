#pragma once

#include "gateway/semantic/model.hpp"

namespace lather::gateway {

/// Reads a model file, and checks all of it against the database. Errors begin "FILE:LINE: ".
Model read_model(const std::string& path, Database& database);

} // namespace lather::gateway
