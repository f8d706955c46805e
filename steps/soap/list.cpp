#include "steps/builtin.hpp"

namespace lather {

StepType soap_call_type();
StepType soap_input_type();
StepType web_service_lookup_type();

void add_soap_steps(Registry& registry) {
    registry.add("SOAP services", {soap_input_type(), soap_call_type(), web_service_lookup_type()});
}

} // namespace lather
