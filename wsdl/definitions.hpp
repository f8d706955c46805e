#pragma once

#include "wsdl/loader.hpp"
#include "wsdl/schema/types.hpp"

#include <memory>

namespace lather::wsdl {

/// What one direction of an operation carries, whatever the binding's style.
struct Message {
    /// The element in the Body that holds the values. Empty when they lie in the Body itself.
    xml::Name wrapper;
    Content body;
    Content headers;
    bool rpc = false;
    bool encoded = false;
};

/// An operation as one port offers it.
struct Operation {
    std::string name;
    std::string documentation;
    std::string service; ///< empty for a binding that no service uses
    std::string port;    ///< or the name of such a binding
    std::string address;
    std::string action;
    std::string addressing_action; ///< for WS-Addressing, where the WSDL gives one
    bool soap12 = false;
    Message input;
    std::optional<Message> output;
};

/// A WSDL 1.1 description. Immutable, so safe on any thread.
class Definitions {
public:
    Definitions(const std::string& location, Loader& loader);

    /// Of every SOAP port, in the WSDL's order.
    const std::vector<Operation>& operations() const { return operations_; }
    /// On `port`, or else on the first port that has it. Throws an Error that offers the nearest names.
    const Operation& operation(std::string_view name, std::string_view port = {}) const;
    const Types& types() const { return *types_; }
    /// What is broken in the WSDL, and was worked around.
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    class Reader;

    std::unique_ptr<const Types> types_;
    std::vector<Operation> operations_;
    std::vector<std::string> warnings_;
};

} // namespace lather::wsdl
