#include "engine/base/version.hpp"

namespace lather {

std::string_view lather_version() {
    return LATHER_VERSION;
}

} // namespace lather
