#include "steps/builtin.hpp"

namespace lather {

StepType http_type();
StepType http_post_type();
StepType rest_type();
StepType web_service_available_type();

void add_web_steps(Registry& registry) {
    registry.add("HTTP", {http_type(), http_post_type(), rest_type(), web_service_available_type()});
}

} // namespace lather
