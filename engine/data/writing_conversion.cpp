#include "engine/data/conversions.hpp"
#include "engine/io/charset.hpp"
#include "engine/value/date_writer.hpp"
#include "engine/value/default_masks.hpp"
#include "engine/value/number_writer.hpp"

namespace lather {
namespace {

/// A new block for the texts of `rows` more values. Each is a guess from the rows so far, so little is wasted.
[[gnu::noinline]] std::span<char> add_block(std::vector<SharedBytes>& blocks, std::size_t least, std::size_t done,
                                            std::size_t rows) {
    std::size_t used = 0;
    for (const SharedBytes& block : blocks) {
        used += block.size;
    }
    const std::size_t size = least + std::min<std::size_t>(done == 0 ? 4 : used / done + 1, least) * rows;
    auto block = std::make_shared_for_overwrite<char[]>(size);
    const std::span room(block.get(), size);
    blocks.push_back({std::move(block), size});
    return room;
}

/// ColumnBuilder's members would be reloaded after each byte that is written, which doubles the time of a number.
template <class T, class Writer> [[gnu::flatten]] Column write_all(const Column& column, const Writer& writer) {
    const std::span<const T> values = column.values<T>();
    const std::span<const Flag> nulls = column.null_flags();
    std::vector<std::string_view> texts(values.size());
    std::vector<SharedBytes> blocks;
    std::string text;
    std::span<char> room;
    std::string_view* const views = texts.data();
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (!nulls.empty() && nulls[row]) {
            continue;
        }
        const auto make_room = [&](std::size_t size) {
            if (room.size() < size) [[unlikely]] {
                room = add_block(blocks, size, row, values.size() - row);
            }
        };
        make_room(Writer::quick_room);
        const char* end = writer.write_quickly(room.data(), values[row]);
        if (!end) [[unlikely]] {
            text.clear();
            writer.append(text, values[row]);
            make_room(text.size());
            end = room.data() + text.copy(room.data(), text.size());
        }
        views[row] = {room.data(), end};
        room = room.subspan(end - room.data());
    }
    return {Type::String, std::move(texts), {nulls.begin(), nulls.end()}, std::move(blocks)};
}

template <class T, class Writer> Conversion write_each(Writer writer) {
    return
        [writer = std::move(writer)](const Column& column, Faults& /*faults*/) { return write_all<T>(column, writer); };
}

Conversion writing_booleans(bool in_full) {
    const std::array<std::string_view, 2> words = {in_full ? "false" : "N", in_full ? "true" : "Y"};
    return [words](const Column& column, Faults& /*faults*/) {
        std::vector<std::string_view> texts(column.size());
        std::ranges::transform(column.values<Flag>(), texts.begin(), [&](Flag flag) { return words[flag]; });
        return Column(Type::String, std::move(texts), {column.null_flags().begin(), column.null_flags().end()});
    };
}

} // namespace

Conversion writing_conversion(const Field& from, const Conventions& conventions) {
    const std::string mask = writing_mask(from, conventions);
    switch (from.type) {
    case Type::Integer:
        return write_each<std::int64_t>(NumberWriter({mask, from.format}));
    case Type::Number:
        return write_each<double>(NumberWriter({mask, from.format}));
    case Type::BigNumber:
        return write_each<Decimal>(NumberWriter({mask, from.format}));
    case Type::Date:
    case Type::Timestamp:
        return write_each<Instant>(DateWriter({mask, from.type, from.format, conventions}));
    case Type::Boolean:
        return writing_booleans(from.length >= 3);
    case Type::Binary:
        return each_value<std::string_view>(
            Type::String,
            [charset = Charset(from.format.encoding)](std::string_view bytes) { return charset.decode(bytes); });
    default:
        return each_value<std::string_view>(Type::String, std::identity());
    }
}

} // namespace lather
