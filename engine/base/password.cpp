#include "engine/base/password.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"

#include <algorithm>

// Kettle reads the bytes as a signed big-endian integer, XORs it with a fixed key, and writes that in signed hex.

namespace lather {
namespace {

constexpr std::string_view prefix = "Encrypted ";
constexpr std::string_view key_in_hex = "02be98afc86aa7f2e4cb79ce10bef2cfba";

/// Two's complement, in place.
void negate(std::string& number) {
    bool carry = true;
    for (auto byte = number.rbegin(); byte != number.rend(); ++byte) {
        *byte = static_cast<char>(~*byte + (carry ? 1 : 0));
        carry = carry && *byte == 0;
    }
}

bool is_negative(std::string_view number) {
    return !number.empty() && static_cast<signed char>(number.front()) < 0;
}

/// The result has at least one leading byte that holds only the sign.
std::string xor_with_key(std::string number) {
    const std::string key = from_hex(key_in_hex);
    number.insert(0, key.size() + 1, is_negative(number) ? '\xff' : '\0');
    std::transform(key.rbegin(), key.rend(), number.rbegin(), number.rbegin(), [](char a, char b) { return a ^ b; });
    return number;
}

bool holds_variable(std::string_view text) {
    const auto encloses = [&](std::string_view open, std::string_view close) {
        const std::size_t start = text.find(open);
        return start != std::string_view::npos && text.find(close, start + open.size()) != std::string_view::npos;
    };
    return encloses("${", "}") || encloses("%%", "%%");
}

} // namespace

std::string reveal_password(std::string_view stored) {
    if (!stored.starts_with(prefix)) {
        return std::string(stored);
    }
    std::string_view digits = trimmed(stored.substr(prefix.size()));
    const bool negative = digits.starts_with('-');
    digits.remove_prefix(negative ? 1 : 0);
    if (digits.empty()) {
        return {};
    }
    if (digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
        throw Error("the encrypted password is damaged: only hexadecimal digits may follow \"Encrypted\"");
    }
    std::string number = from_hex(std::string(2 + digits.size() % 2, '0').append(digits));
    if (negative) {
        negate(number);
    }
    number = xor_with_key(std::move(number));
    return number.erase(0, number.find_first_not_of(number.front()));
}

std::string obscure_password(std::string_view clear) {
    if (holds_variable(clear)) {
        return std::string(clear);
    }
    std::string stored(prefix);
    if (!clear.empty()) {
        std::string number = xor_with_key(std::string(clear));
        if (is_negative(number)) {
            stored += '-';
            negate(number);
        }
        std::string digits = to_hex(number);
        stored += digits.erase(0, digits.find_first_not_of('0'));
    }
    return stored;
}

} // namespace lather
