#include "engine/io/find_bytes.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace lather {
namespace {

std::uint32_t* find_one_by_one(std::string_view text, std::size_t from, std::array<char, 4> wanted,
                               std::uint32_t* positions) {
    std::array<std::uint8_t, 256> is_wanted{};
    for (const char byte : wanted) {
        is_wanted[static_cast<unsigned char>(byte)] = 1;
    }
    for (std::size_t at = from; at < text.size(); ++at) {
        *positions = at;
        positions += is_wanted[static_cast<unsigned char>(text[at])];
    }
    return positions;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] inline std::uint64_t matches_in_32(const char* text, std::array<char, 4> wanted) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text));
    __m256i found = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (const char byte : wanted) {
        found = _mm256_or_si256(found, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
    }
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(found));
}

[[gnu::target("avx2,bmi,popcnt")]] std::uint32_t* find_with_avx2(std::string_view text, std::array<char, 4> wanted,
                                                                 std::uint32_t* positions) {
    constexpr std::size_t stride = 64;
    // Writing a fixed number of entries, some of them in vain, costs less than a branch that is hard to predict.
    constexpr int group = 14;
    std::size_t at = 0;
    for (; at + stride <= text.size(); at += stride) {
        std::uint64_t found = matches_in_32(&text[at], wanted) | matches_in_32(&text[at + 32], wanted) << 32;
        std::uint32_t* next = positions;
        positions += _mm_popcnt_u64(found);
        while (found != 0) {
#pragma GCC unroll 14
            for (int each = 0; each < group; ++each) {
                *next++ = at + _tzcnt_u64(found);
                found = _blsr_u64(found);
            }
        }
    }
    return find_one_by_one(text, at, wanted, positions);
}
#endif

} // namespace

std::uint32_t* find_bytes(std::string_view text, std::array<char, 4> wanted, std::uint32_t* positions) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
        return find_with_avx2(text, wanted, positions);
    }
#endif
    return find_one_by_one(text, 0, wanted, positions);
}

} // namespace lather
