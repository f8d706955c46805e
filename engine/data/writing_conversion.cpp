#include "engine/data/conversions.hpp"
#include "engine/io/charset.hpp"
#include "engine/value/date_writer.hpp"
#include "engine/value/default_masks.hpp"
#include "engine/value/number_writer.hpp"

namespace lather {
namespace {

template <class T, class Writer> Conversion write_each(Writer writer) {
    return [writer = std::move(writer)](const Column& column, Faults& /*faults*/) {
        const std::span<const T> values = column.values<T>();
        const std::span<const Flag> nulls = column.null_flags();
        ColumnBuilder builder(Type::String, values.size());
        std::string text;
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (!nulls.empty() && nulls[row]) {
                builder.append_null();
                continue;
            }
            char* const start = builder.text_space(Writer::quick_room);
            if (const char* const end = writer.write_quickly(start, values[row])) [[likely]] {
                builder.append_written(end - start);
            } else {
                text.clear();
                writer.append(text, values[row]);
                builder.append(text);
            }
        }
        return builder.finish();
    };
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
