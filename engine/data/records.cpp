#include "engine/data/records.hpp"

#include "engine/base/error.hpp"

// Each value starts with a byte that is 0 for null, and otherwise mostly tells how many more bytes follow.

namespace lather {
namespace {

constexpr std::uint8_t long_text = 0xFF;
/// What a value may take apart from its text, with the rest of the last word written.
constexpr std::size_t most_for_value = 40;

char* put(char* to, std::int64_t value) {
    const std::uint64_t folded = static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
    const std::size_t size = significant_bytes(folded);
    store_unaligned(store_unaligned<std::uint8_t>(to, size + 1), folded);
    return to + 1 + size;
}

char* put(char* to, double value) {
    return store_unaligned(store_unaligned<std::uint8_t>(to, 1), value);
}

char* put(char* to, Flag value) {
    return store_unaligned<std::uint8_t>(to, value + 1);
}

char* put(char* to, Instant value) {
    return put(put(to, value.millis), std::int64_t{value.skipped} << 32 | value.nanos);
}

char* put(char* to, std::string_view text) {
    to = text.size() + 1 < long_text ? store_unaligned<std::uint8_t>(to, text.size() + 1)
                                     : store_unaligned<std::uint32_t>(store_unaligned(to, long_text), text.size());
    return to + text.copy(to, text.size());
}

char* put(char* to, const Decimal& value) {
    to = put(to, std::int64_t{value.scale()} * 2 + int(value.wide() != nullptr));
    if (value.wide()) {
        return put(to, (value * Decimal(1, -value.scale())).to_string());
    }
    const auto low = static_cast<std::int64_t>(value.unscaled());
    return put(put(to, low), static_cast<std::int64_t>(value.unscaled() >> 64) ^ (low >> 63));
}

template <class T> T get(const char*& from) {
    const auto first = static_cast<std::uint8_t>(*from++);
    if constexpr (std::is_same_v<T, std::int64_t>) {
        const std::uint64_t folded = load_word(std::exchange(from, from + first - 1), first - 1);
        return static_cast<std::int64_t>(folded >> 1 ^ -(folded & 1));
    } else if constexpr (std::is_same_v<T, double>) {
        return load_unaligned<double>(std::exchange(from, from + sizeof(double)));
    } else if constexpr (std::is_same_v<T, Flag>) {
        return first - 1;
    } else {
        const std::size_t size = first == long_text
                                     ? load_unaligned<std::uint32_t>(std::exchange(from, from + sizeof(std::uint32_t)))
                                     : first - 1;
        return {std::exchange(from, from + size), size};
    }
}

template <> Instant get(const char*& from) {
    const auto millis = get<std::int64_t>(from);
    const auto rest = get<std::int64_t>(from);
    return {millis, static_cast<std::int32_t>(rest), static_cast<std::int32_t>(rest >> 32)};
}

template <> Decimal get(const char*& from) {
    const auto scale_and_wide = get<std::int64_t>(from);
    const auto scale = static_cast<std::int32_t>(scale_and_wide >> 1);
    if (scale_and_wide & 1) {
        return Decimal::parse(get<std::string_view>(from)).value() * Decimal(1, scale);
    }
    const auto low = get<std::int64_t>(from);
    const auto high = get<std::int64_t>(from) ^ (low >> 63);
    return Decimal(Int128{high} << 64 | static_cast<std::uint64_t>(low), scale);
}

/// One column, made ready for the loop over rows.
struct Source {
    explicit Source(const Column& column)
        : type(column.type()), nulls(column.null_flags().empty() ? nullptr : column.null_flags().data()) {
        with_storage(type, [&]<class T>(std::type_identity<T>) {
            values = column.values<T>().data();
            for (const T& value : column.values<T>()) {
                if constexpr (std::is_same_v<T, std::string_view>) {
                    text_bytes += value.size();
                } else if constexpr (std::is_same_v<T, Decimal>) {
                    text_bytes += value.wide() ? value.precision() : 0;
                }
            }
        });
    }

    char* write(char* to, std::size_t row) const {
        if (nulls && nulls[row]) {
            return store_unaligned<std::uint8_t>(to, 0);
        }
        return with_storage(
            type, [&]<class T>(std::type_identity<T>) { return put(to, static_cast<const T*>(values)[row]); });
    }

    Type type;
    const Flag* nulls;
    const void* values = nullptr;
    std::size_t text_bytes = 0;
};

} // namespace

[[gnu::flatten]] void pack_records(const Batch& batch, const Keys* keys, PageVector<char>& records) {
    const std::vector<Source> sources(batch.columns().begin(), batch.columns().end());
    std::size_t most = most_for_value + batch.rows() * Record::header_size + (keys ? keys->bytes() : 0);
    for (const Source& source : sources) {
        most += batch.rows() * most_for_value + source.text_bytes;
    }
    char* end = records.extend(most);
    for (std::size_t row = 0; row < batch.rows(); ++row) {
        char* const start = end;
        const std::string_view key = keys ? (*keys)[row] : std::string_view();
        end += Record::header_size;
        for (std::size_t place = 0; place < key.size(); place += sizeof(std::uint64_t)) {
            store_unaligned(end + place, load_unaligned<std::uint64_t>(&key[place]));
        }
        end += key.size();
        for (const Source& source : sources) {
            end = source.write(end, row);
        }
        if (end - start > std::numeric_limits<std::uint32_t>::max()) {
            throw Error("a row is larger than 4 GB");
        }
        store_unaligned<std::uint32_t>(store_unaligned<std::uint32_t>(start, end - start), key.size());
    }
    records.resize(end - records.begin());
}

RecordBlock::RecordBlock(std::size_t bytes, std::size_t rows)
    : bytes_(std::make_shared_for_overwrite<char[]>(bytes + sizeof(std::uint64_t))), capacity_(bytes) {
    records_.reserve(rows);
}

Batch RecordBlock::unpack(std::span<const Type> types) const {
    std::vector<const char*> cursors(rows());
    for (std::size_t row = 0; row < rows(); ++row) {
        cursors[row] = records_[row].values();
    }
    Batch batch(rows());
    for (const Type type : types) {
        batch.add(with_storage(type, [&]<class T>(std::type_identity<T>) {
            std::vector<T> values(rows());
            std::vector<Flag> nulls;
            for (std::size_t row = 0; row < values.size(); ++row) {
                if (*cursors[row] != 0) {
                    values[row] = get<T>(cursors[row]);
                } else {
                    ++cursors[row];
                    nulls.resize(values.size());
                    nulls[row] = 1;
                }
            }
            std::vector<SharedBytes> text(std::is_same_v<T, std::string_view> ? 1 : 0, {bytes_, capacity_});
            return Column(type, std::move(values), std::move(nulls), std::move(text));
        }));
    }
    return batch;
}

std::vector<Type> types_of(const Batch& batch) {
    std::vector<Type> types;
    types.reserve(batch.width());
    for (const Column& column : batch.columns()) {
        types.push_back(column.type());
    }
    return types;
}

} // namespace lather
