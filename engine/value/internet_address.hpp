// Values of type Internet Address, spelled as Java does: 10.0.0.1, or eight groups such as 0:0:0:0:0:0:0:1.
#pragma once

#include "engine/value/decimal.hpp"

namespace lather {

// All throw ValueError. Host names are not looked up.

std::string canonical_address(std::string_view text);
Decimal address_number(std::string_view text);
/// IPv4 where the number fits 32 bits.
std::string address_of_number(const Decimal& number);

} // namespace lather
