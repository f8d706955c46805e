// Each call makes new nonces, times and ids. The headers use the envelope's prefix, soap.
#pragma once

#include "gateway/soap/envelope.hpp"

namespace lather {

/// Empty if the settings ask for neither a UsernameToken nor a Timestamp.
std::string security_header(const WsSecurity& security, Passwords passwords);

std::string addressing_headers(std::string_view action, std::string_view url);

} // namespace lather
