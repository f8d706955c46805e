#pragma once

#include "wsdl/reply/reply.hpp"

namespace lather::wsdl {

/// Adds to a hash all that an element holds, but for its children named `skipped`.
std::uint64_t fingerprint(std::uint64_t hash, const Reply& reply, xml::Element element, std::string_view skipped = "");

} // namespace lather::wsdl
