#include "engine/data/keys.hpp"

#include <algorithm>
#include <numeric>

namespace lather {
namespace {

constexpr char null_tag = 0;
constexpr char value_tag = 1;
/// What a value of fixed size may take, with the rest of the last word written.
constexpr std::size_t most_for_value = 24;

/// A byte for the sign and size, then only the bytes that matter: short keys sort and hash faster.
char* write_integer(char* key, std::int64_t value) {
    const std::size_t size = significant_bytes(value < 0 ? ~value : value);
    *key++ = static_cast<char>(value < 0 ? 0x7F - size : 0x80 + size);
    store_unaligned(key, __builtin_bswap64(std::rotr(static_cast<std::uint64_t>(value), static_cast<int>(size * 8))));
    return key + size;
}

/// One field of a batch, made ready for the loop over rows.
class Source {
public:
    Source(const Column& column, const ValueOrder& order, bool descending)
        : type_(column.type()), descending_(descending), tagged_(!order.empty_is_null()),
          write_text_(order.key_writer()),
          nulls_(tagged_ && !column.null_flags().empty() ? column.null_flags().data() : nullptr) {
        with_storage(type_, [&]<class T>(std::type_identity<T>) {
            const auto values = column.values<T>();
            values_ = values.data();
            if constexpr (std::is_same_v<T, std::string_view>) {
                if (write_text_) {
                    type_ = Type::String;
                    for (const std::string_view text : values) {
                        text_bytes_ += text.size() * (order.exact() ? 1 : ValueOrder::most_growth);
                    }
                } else {
                    prepare(values, order);
                }
            } else if constexpr (std::is_same_v<T, Decimal>) {
                prepare(values, order);
            }
        });
    }

    std::size_t text_bytes() const { return text_bytes_; }

    char* write(char* key, std::size_t row) const {
        char* const end = write_ascending(key, row);
        if (descending_) {
            for (; key < end; key += sizeof(std::uint64_t)) {
                store_unaligned(key, ~load_unaligned<std::uint64_t>(key));
            }
        }
        return end;
    }

private:
    template <class T> void prepare(std::span<const T> values, const ValueOrder& order) {
        type_ = Type::Binary;
        offsets_.reserve(values.size() + 1);
        offsets_.push_back(0);
        for (const T& value : values) {
            order.append_key(prepared_, value);
            offsets_.push_back(prepared_.size());
        }
        text_bytes_ = prepared_.size();
    }

    template <class T> const T& at(std::size_t row) const { return static_cast<const T*>(values_)[row]; }

    char* write_ascending(char* key, std::size_t row) const {
        if (nulls_ && nulls_[row]) {
            return store_unaligned(key, null_tag);
        }
        if (type_ == Type::Integer) {
            return write_integer(key, at<std::int64_t>(row));
        }
        *key = value_tag;
        switch (type_) {
        case Type::String:
            return write_text_(key + int(tagged_), at<std::string_view>(row));
        case Type::Number:
            return store_unaligned(key + 1, __builtin_bswap64(rank_of(at<double>(row))));
        case Type::Date:
            return write_integer(key, at<Instant>(row).millis);
        case Type::Timestamp:
            return write_integer(write_integer(key, at<Instant>(row).millis), at<Instant>(row).nanos);
        case Type::Boolean:
            return write_integer(key, at<Flag>(row));
        default:
            return std::copy(&prepared_[offsets_[row]], &prepared_[offsets_[row + 1]], key + int(tagged_));
        }
    }

    Type type_; ///< Binary for any values whose keys were prepared
    bool descending_;
    bool tagged_;
    ValueOrder::KeyWriter write_text_;
    const Flag* nulls_;
    const void* values_ = nullptr;
    std::size_t text_bytes_ = 0;
    std::string prepared_;
    std::vector<std::size_t> offsets_;
};

} // namespace

KeyEncoder::KeyEncoder(const Schema& schema, const std::vector<std::size_t>& indexes, const Conventions& conventions) {
    for (const std::size_t index : indexes) {
        const Field& field = schema[index];
        parts_.push_back({index, field.type, field.ordering.descending, ValueOrder(field, conventions)});
    }
}

Keys KeyEncoder::operator()(const Batch& batch) const {
    std::vector<Source> sources;
    sources.reserve(parts_.size());
    std::size_t most = most_for_value;
    for (const Part& part : parts_) {
        most += sources.emplace_back(batch[part.index], part.order, part.descending).text_bytes();
        most += batch.rows() * most_for_value;
    }
    Keys keys;
    keys.bytes_ = std::make_unique_for_overwrite<char[]>(most);
    keys.offsets_.resize(batch.rows() + 1);
    char* const begin = keys.bytes_.get();
    char* end = begin;
    for (std::size_t row = 0; row < batch.rows(); ++row) {
        for (const Source& source : sources) {
            end = source.write(end, row);
        }
        keys.offsets_[row + 1] = end - begin;
    }
    return keys;
}

std::optional<std::size_t> KeyEncoder::lone_integer() const {
    return parts_.size() == 1 && parts_[0].type == Type::Integer ? std::optional(parts_[0].index) : std::nullopt;
}

std::vector<std::size_t> all_indexes(const Schema& schema) {
    std::vector<std::size_t> indexes(schema.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

Schema without_ordering(Schema schema) {
    for (std::size_t index = 0; index < schema.size(); ++index) {
        schema[index].ordering = {};
    }
    return schema;
}

KeyEncoder number_encoder() {
    return {Schema({Field{.type = Type::Integer}}), {0}, Conventions()};
}

} // namespace lather
