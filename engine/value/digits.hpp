// Decimal digits to and from machine numbers, inline because every numeric cell passes through here.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace lather {

static_assert(std::endian::native == std::endian::little, "digits are packed with the first in the lowest byte");

template <class T, std::size_t Count> constexpr std::array<T, Count> make_powers_of_ten() {
    std::array<T, Count> powers{1};
    for (std::size_t exponent = 1; exponent < Count; ++exponent) {
        powers[exponent] = powers[exponent - 1] * 10;
    }
    return powers;
}

inline constexpr auto powers_of_ten = make_powers_of_ten<std::uint64_t, 20>();
/// Those that a double holds exactly.
inline constexpr auto double_powers_of_ten = make_powers_of_ten<double, 23>();
/// Decimals of this many digits survive the trip through a double.
inline constexpr int double_digits = 15;

constexpr bool is_digit(char character) {
    return static_cast<unsigned char>(character - '0') < 10;
}

constexpr std::uint64_t magnitude_of(std::int64_t number) {
    return number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
}

/// 1 for zero.
constexpr int count_digits(std::uint64_t number) {
    const int estimate = static_cast<int>(std::bit_width(number | 1) * 1233 >> 12);
    return estimate + ((number | 1) >= powers_of_ten[estimate] ? 1 : 0);
}

/// Adds the digits at `next` to `number`, which may wrap: the caller checks how many there were.
inline const char* read_digits(const char* next, const char* end, std::uint64_t& number) {
    for (; next != end && is_digit(*next); ++next) {
        number = number * 10 + static_cast<unsigned>(*next - '0');
    }
    return next;
}

/// The eight digits of a number below 10^8, one value in each byte.
constexpr std::uint64_t spread_digits(std::uint64_t number) {
    const std::uint64_t fours = number / 10'000 | (number % 10'000) << 32;
    const std::uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007f'0000'007f;
    const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const std::uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
    return tens | (twos - tens * 10) << 8;
}

/// Writers store whole words, so they may scribble on this many bytes after the end that they return.
inline constexpr std::size_t write_slack = 8;

/// Exactly `count` digits, from 1 to 20, of a number that has no more.
inline char* write_digits(char* out, std::uint64_t number, int count) {
    const auto write_word = [&out](std::uint64_t part, int size) {
        const std::uint64_t word = (spread_digits(part) | 0x3030'3030'3030'3030) >> (64 - 8 * size);
        std::memcpy(out, &word, sizeof word);
        out += size;
    };
    if (count > 8) {
        if (count > 16) {
            write_word(number / powers_of_ten[16], count - 16);
            number %= powers_of_ten[16];
            count = 16;
        }
        write_word(number / powers_of_ten[8], count - 8);
        number %= powers_of_ten[8];
        count = 8;
    }
    write_word(number, count);
    return out;
}

inline char* write_digits(char* out, std::uint64_t number) {
    return write_digits(out, number, count_digits(number));
}

/// For a number below 100.
inline char* write_two_digits(char* out, unsigned number) {
    out[0] = static_cast<char>('0' + number / 10);
    out[1] = static_cast<char>('0' + number % 10);
    return out + 2;
}

/// Whether `magnitude` is the double nearest to some `unscaled` / 10^scale of at most 15 digits. Those are then its
/// shortest digits, but for trailing zeros. Most data is like that, and this costs a fraction of a general search.
inline bool has_short_digits(double magnitude, int scale, std::uint64_t& unscaled) {
    const double scaled = magnitude * double_powers_of_ten[scale];
    if (!(scaled < double_powers_of_ten[double_digits])) {
        return false;
    }
    const auto nearest = static_cast<std::int64_t>(scaled + 0.5); // NOLINT(bugprone-incorrect-roundings): checked below
    unscaled = static_cast<std::uint64_t>(nearest);
    return static_cast<double>(nearest) / double_powers_of_ten[scale] == magnitude;
}

} // namespace lather
