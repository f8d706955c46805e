#pragma once

#include "wsdl/definitions.hpp"
#include "wsdl/request/argument.hpp"

#include <span>

namespace lather::wsdl {

/// What goes into an envelope's Header and Body. Each element declares the namespaces that it uses.
struct Request {
    std::string header;
    std::string body;
    std::vector<std::string> missing; ///< the paths of required values that were not given, and are left out
};

/// Puts the arguments in the schema's order. Throws Error for a path that the operation does not take, and
/// ValueError for a value that does not fit.
Request write_request(const Operation& operation, const Types& types, std::span<const Argument> arguments,
                      const Zone& zone);

/// A ready-made envelope, with each argument put in the element or attribute whose path ends as its own does.
std::string fill_envelope(const std::string& envelope, std::span<const Argument> arguments, const Zone& zone);

/// Whether a path starts with something that the operation takes.
bool takes(const Operation& operation, const Path& path);

} // namespace lather::wsdl
