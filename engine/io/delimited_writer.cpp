#include "engine/io/delimited_writer.hpp"

#include "engine/io/quoting.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace lather {
namespace {

/// How far past its text a copy may write.
constexpr std::size_t overrun = 32;

/// Bytes of which a value that needs quotes holds at least one.
using Suspects = std::array<char, 4>;

/// Copies a value, and says whether it holds a suspect.
class PlainCopy {
public:
    explicit PlainCopy(Suspects suspects) {
        for (const char byte : suspects) {
            is_suspect_[static_cast<unsigned char>(byte)] = true;
        }
    }

    bool operator()(char* out, std::string_view value) const {
        bool suspect = false;
        for (const char byte : value) {
            *out++ = byte;
            suspect |= is_suspect_[static_cast<unsigned char>(byte)];
        }
        return suspect;
    }

private:
    std::array<bool, 256> is_suspect_{};
};

#ifdef __x86_64__
#define WITH_MASKED_LOADS gnu::target("avx512bw,avx512vl,bmi2")

/// A masked load takes a short value of any size in one step, with no branch on the size and no read past its end.
class MaskedCopy {
public:
    [[WITH_MASKED_LOADS]] explicit MaskedCopy(Suspects suspects)
        : first_(_mm256_set1_epi8(suspects[0])), second_(_mm256_set1_epi8(suspects[1])),
          third_(_mm256_set1_epi8(suspects[2])), fourth_(_mm256_set1_epi8(suspects[3])) {}

    [[WITH_MASKED_LOADS]] bool operator()(char* out, std::string_view value) const {
        __m256i found = _mm256_setzero_si256();
        std::size_t at = 0;
        for (; value.size() - at > overrun; at += overrun)
            [[unlikely]] {
                found |= copy(out + at, value.data() + at, overrun);
            }
        // Even with nothing to load, the null address of a null value would be slow.
        found |= copy(out + at, value.data() ? value.data() + at : out, value.size() - at);
        return _mm256_movemask_epi8(found) != 0;
    }

private:
    [[WITH_MASKED_LOADS]] __m256i copy(char* out, const char* from, std::size_t size) const {
        const __m256i bytes = _mm256_maskz_loadu_epi8(_bzhi_u32(~0U, size), from);
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), bytes);
        return _mm256_cmpeq_epi8(bytes, first_) | _mm256_cmpeq_epi8(bytes, second_) | _mm256_cmpeq_epi8(bytes, third_) |
               _mm256_cmpeq_epi8(bytes, fourth_);
    }

    __m256i first_;
    __m256i second_;
    __m256i third_;
    __m256i fourth_;
};
#endif

class Joiner {
public:
    Joiner(std::span<const CellColumn> columns, const Delimiters& delimiters, std::string_view line_end)
        : delimiters_(delimiters), has_lines_(!line_end.empty()) {
        for (const CellColumn& column : columns) {
            const std::string_view follower = &column == &columns.back() ? line_end : delimiters.separator;
            Source source{column.texts.texts().data(), delimiters.quote.empty() ? Quoting::Never : column.quoting,
                          follower};
            follower.copy(source.short_follower.data(), source.short_follower.size());
            sources_.push_back(source);
        }
    }

    /// The most bytes that the rows can take.
    std::size_t room(std::size_t rows) const {
        std::size_t room = overrun;
        for (const Source& source : sources_) {
            std::size_t size = 0;
            for (std::size_t row = 0; row < rows; ++row) {
                size += source.texts[row].size();
            }
            room += rows * source.follower.size();
            room += source.quoting == Quoting::Never ? size : 2 * (size + rows * delimiters_.quote.size());
        }
        return room;
    }

    /// Fills in where each row ends.
    template <class Copy> [[gnu::always_inline]] void join(char* text, std::span<std::size_t> ends) const {
        const Copy copy(suspects());
        const std::span<const Source> sources = sources_;
        char* out = text;
        for (std::size_t row = 0; row < ends.size(); ++row) {
            for (const Source& source : sources) {
                const std::string_view value = source.texts[row];
                const bool suspect = copy(out, value);
                if (source.quoting == Quoting::Always || (suspect && source.quoting != Quoting::Never)) [[unlikely]] {
                    out = enclose(out, value, source.quoting);
                } else {
                    out += value.size();
                }
                if (source.follower.size() <= source.short_follower.size()) [[likely]] {
                    std::memcpy(out, source.short_follower.data(), source.short_follower.size());
                } else {
                    source.follower.copy(out, source.follower.size());
                }
                out += source.follower.size();
            }
            ends[row] = out - text;
        }
    }

private:
    struct Source {
        const std::string_view* texts;
        Quoting quoting;
        std::string_view follower; ///< the separator or the line end
        std::array<char, 8> short_follower{};
    };

    Suspects suspects() const {
        return {delimiters_.separator.empty() ? '\n' : delimiters_.separator.back(),
                delimiters_.quote.empty() ? '\n' : delimiters_.quote[0], '\r', '\n'};
    }

    /// The value is at `out` already. Gives its end, with quotes if it needs them.
    [[gnu::noinline]] char* enclose(char* out, std::string_view value, Quoting quoting) const {
        const bool quoted = quoting == Quoting::Always ? !value.empty() : needs_quotes(value);
        return quoted ? write_quoted(out, value, delimiters_.quote) : out + value.size();
    }

    bool needs_quotes(std::string_view value) const {
        const std::string_view separator = delimiters_.separator;
        const auto holds = [&](std::string_view part) { return !part.empty() && value.find(part) != value.npos; };
        if (holds(separator) || holds(delimiters_.quote) || (has_lines_ && (holds("\n") || holds("\r")))) {
            return true;
        }
        // "a|" before the separator "||" would read back as "a".
        for (std::size_t size = 1; has_lines_ && size < separator.size(); ++size) {
            if (value.ends_with(separator.substr(0, size)) && separator.starts_with(separator.substr(size))) {
                return true;
            }
        }
        return false;
    }

    const Delimiters& delimiters_;
    bool has_lines_;
    std::vector<Source> sources_;
};

#ifdef __x86_64__
[[WITH_MASKED_LOADS]] void join_with_masked_loads(const Joiner& joiner, char* text, std::span<std::size_t> ends) {
    joiner.join<MaskedCopy>(text, ends);
}
#endif

void join(const Joiner& joiner, char* text, std::span<std::size_t> ends) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") && ends.size() > 1) {
        join_with_masked_loads(joiner, text, ends);
        return;
    }
#endif
    joiner.join<PlainCopy>(text, ends);
}

} // namespace

Lines join_cells(std::span<const CellColumn> columns, std::size_t rows, const Delimiters& delimiters,
                 std::string_view line_end) {
    if (columns.empty()) {
        const CellColumn blank{Column::nulls(Type::String, rows)};
        return join_cells({&blank, 1}, rows, delimiters, line_end);
    }
    const Joiner joiner(columns, delimiters, line_end);
    const std::size_t room = joiner.room(rows);
    const auto block = std::make_shared_for_overwrite<char[]>(room);
    Lines lines{{block, room}, block.get(), std::vector<std::size_t>(rows + 1)};
    join(joiner, block.get(), std::span(lines.starts).subspan(1));
    return lines;
}

} // namespace lather
