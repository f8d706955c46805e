#pragma once

#include "wsdl/definitions.hpp"

namespace lather::wsdl {

/// One value that an operation takes.
struct InputValue {
    std::string path;
    std::string type; ///< XML Schema's name, or that of a structure that is not listed further
    bool required = false;
    std::vector<std::string> choices;
};

/// For people to read. Lists are marked with [], and types that recur or lie very deep are named, not listed.
std::vector<InputValue> list_inputs(const Operation& operation);

} // namespace lather::wsdl
