#include "engine/value/internet_address.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/decimal_math.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace lather {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes parse_address(std::string_view text) {
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    const std::string bare(bracketed ? text.substr(1, text.size() - 2) : text);
    if (Bytes bytes(4); inet_pton(AF_INET, bare.c_str(), bytes.data()) == 1) {
        return bytes;
    }
    in6_addr address{};
    if (inet_pton(AF_INET6, bare.c_str(), &address) != 1) {
        throw ValueError(fmt::format("{} is not an IPv4 or IPv6 address", in_quotes(text)));
    }
    return {std::begin(address.s6_addr) + (IN6_IS_ADDR_V4MAPPED(&address) ? 12 : 0), std::end(address.s6_addr)};
}

std::string spell_address(const Bytes& bytes) {
    if (bytes.size() == 4) {
        return fmt::format("{}.{}.{}.{}", bytes[0], bytes[1], bytes[2], bytes[3]);
    }
    std::string text;
    for (std::size_t index = 0; index < bytes.size(); index += 2) {
        text += fmt::format("{}{:x}", index == 0 ? "" : ":", bytes[index] * 256 + bytes[index + 1]);
    }
    return text;
}

} // namespace

std::string canonical_address(std::string_view text) {
    return spell_address(parse_address(text));
}

Decimal address_number(std::string_view text) {
    Decimal number;
    for (const std::uint8_t byte : parse_address(text)) {
        number = number * Decimal(256) + Decimal(byte);
    }
    return number;
}

std::string address_of_number(const Decimal& number) {
    Decimal rest = rescaled(number, 0, Rounding::Down);
    Bytes bytes(rest <= Decimal(UINT32_MAX) ? 4 : 16);
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        *byte = static_cast<std::uint8_t>(remainder(rest, Decimal(256)).unscaled());
        rest = divide_to_scale(rest, Decimal(256), 0, Rounding::Down);
    }
    if (number.sign() < 0 || rest.sign() != 0) {
        throw ValueError(fmt::format("{} is not the number of an address", in_quotes(number.to_string())));
    }
    return spell_address(bytes);
}

} // namespace lather
