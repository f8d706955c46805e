// Decimal digits to and from machine numbers, inline because every numeric cell passes through here.
#pragma once

#include "engine/base/words.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace lather {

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

/// The same byte in each place of a word.
constexpr std::uint64_t each_byte(std::uint8_t byte) {
    return 0x0101'0101'0101'0101U * byte;
}

/// A number spelled with digits and at most one point.
struct PlainDigits {
    std::uint64_t unscaled = 0;
    int scale = -1; ///< below 0 if there is no point
};

/// From one to eight characters, all at once: a loop would mispredict its end in every other cell.
inline bool read_plain_word(const char* text, std::size_t size, char point, PlainDigits& number) {
    const auto one = [text](std::size_t at) -> std::uint64_t { return static_cast<std::uint8_t>(text[at] ^ '0'); };
    const auto four = [text](std::size_t at) -> std::uint64_t {
        return load_unaligned<std::uint32_t>(text + at) ^ 0x3030'3030;
    };
    const std::size_t padding = 64 - 8 * size;
    std::uint64_t word = size >= 4 ? four(0) << padding | four(size - 4) << 32
                                   : (one(0) | one(size / 2) << size / 2 * 8) << padding | one(size - 1) << 56;
    number.scale = -1;
    if (const std::uint64_t others = ((word + each_byte(0x80 - 10)) | word) & each_byte(0x80); others != 0) {
        const int place = std::countr_zero(others) / 8;
        if ((others & (others - 1)) != 0 || static_cast<char>(word >> 8 * place ^ '0') != point) {
            return false;
        }
        const std::uint64_t before = (others >> 7) - 1;
        word = (word & before) << 8 | (word & ~before << 8);
        number.scale = 7 - place;
    }
    word = (word * 10 + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
    word = (word * 100 + (word >> 16)) & 0x0000'ffff'0000'ffff;
    number.unscaled = (word * 10'000 + (word >> 32)) & 0xffff'ffff;
    return true;
}

/// False for anything but a plain number of up to 16 characters.
inline bool read_plain(std::string_view text, char point, PlainDigits& number) {
    if (text.size() - 1 < 8) {
        return read_plain_word(text.data(), text.size(), point, number) && (text.size() > 1 || number.scale < 0);
    }
    PlainDigits head;
    if (text.size() - 1 >= 16 || !read_plain_word(text.data(), text.size() - 8, point, head) ||
        !read_plain_word(text.end() - 8, 8, point, number) || (head.scale >= 0 && number.scale >= 0)) {
        return false;
    }
    number.unscaled += head.unscaled * powers_of_ten[number.scale < 0 ? 8 : 7];
    number.scale = head.scale < 0 ? number.scale : head.scale + 8;
    return true;
}

/// One rounding, so the nearest double: a plain number with a point has at most 15 digits.
inline double to_double(PlainDigits number) {
    return static_cast<double>(static_cast<std::int64_t>(number.unscaled)) /
           double_powers_of_ten[number.scale < 0 ? 0 : number.scale];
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
        store_unaligned(out, (spread_digits(part) | each_byte('0')) >> (64 - 8 * size));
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

inline char* write_integer(char* out, std::int64_t number) {
    *out = '-';
    return write_digits(out + (number < 0 ? 1 : 0), magnitude_of(number));
}

inline constexpr auto digit_pairs = [] {
    std::array<std::array<char, 2>, 100> pairs{};
    for (std::size_t number = 0; number < pairs.size(); ++number) {
        pairs[number] = {static_cast<char>('0' + number / 10), static_cast<char>('0' + number % 10)};
    }
    return pairs;
}();

/// For a number below 100.
inline char* write_two_digits(char* out, unsigned number) {
    std::memcpy(out, digit_pairs[number].data(), 2);
    return out + 2;
}

inline constexpr int most_fraction_digits = 16;

/// Writes `fraction` / 10^scale as 16 digits, and gives how many come before the trailing zeros.
inline int write_fraction(char* out, std::uint64_t fraction, int scale) {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    if (scale <= 2) {
        head = load_unaligned<std::uint16_t>(digit_pairs[fraction * powers_of_ten[2 - scale]].data()) & 0x0f0f;
    } else {
        const std::uint64_t aligned = fraction * powers_of_ten[most_fraction_digits - scale];
        head = spread_digits(aligned / powers_of_ten[8]);
        tail = aligned % powers_of_ten[8] == 0 ? 0 : spread_digits(aligned % powers_of_ten[8]);
    }
    store_unaligned(store_unaligned(out, head | each_byte('0')), tail | each_byte('0'));
    return static_cast<int>(tail == 0 ? significant_bytes(head) : 8 + significant_bytes(tail));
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
