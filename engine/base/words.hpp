// Bytes handled eight at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace lather {

static_assert(std::endian::native == std::endian::little);

/// From any address.
template <class T> T load_unaligned(const char* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Gives the address after the value.
template <class T> char* store_unaligned(char* to, T value) {
    std::memcpy(to, &value, sizeof value);
    return to + sizeof value;
}

/// The first `size` bytes, or eight if there are more, filled up with zeros. Eight bytes must be readable.
inline std::uint64_t load_word(const char* from, std::size_t size) {
    const auto word = load_unaligned<std::uint64_t>(from);
    return size >= sizeof word ? word : word & ((std::uint64_t{1} << (size * 8)) - 1);
}

/// How many bytes are left of a word without its leading zeros.
constexpr std::size_t significant_bytes(std::uint64_t word) {
    return (std::bit_width(word) + 7) / 8;
}

} // namespace lather
