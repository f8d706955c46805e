#include "steps/entries/result_texts.hpp"

#include "engine/data/converter.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

/// Fills one place of the last rows.
void fill(RowTexts& rows, std::size_t place, const Field& field, const Column& column, const Environment& environment) {
    const Column spelled = Converter::formatter(field, environment.conventions())(column);
    auto row = rows.end() - std::ssize(spelled.texts());
    for (const std::string_view text : spelled.texts()) {
        (*row++)[place] = text;
    }
}

} // namespace

RowTexts result_texts(const Result& result, const Environment& environment, std::size_t least, std::size_t width) {
    RowTexts rows;
    result.rows.for_each_batch([&](const Schema& schema, const Batch& batch) {
        if (schema.size() < least) {
            throw Error(fmt::format("the result rows need {} fields, and have {}", least, schema.size()));
        }
        rows.resize(rows.size() + batch.rows(), std::vector<std::string>(std::max(width, schema.size())));
        for (std::size_t index = 0; index < schema.size(); ++index) {
            fill(rows, index, schema[index], batch[index], environment);
        }
    });
    return rows;
}

RowTexts result_texts(const Result& result, const Environment& environment, const std::vector<std::string>& fields) {
    RowTexts rows;
    result.rows.for_each_batch([&](const Schema& schema, const Batch& batch) {
        rows.resize(rows.size() + batch.rows(), std::vector<std::string>(fields.size()));
        for (std::size_t place = 0; place < fields.size(); ++place) {
            if (!fields[place].empty()) {
                const std::size_t index = schema.index_of(fields[place]);
                fill(rows, place, schema[index], batch[index], environment);
            }
        }
    });
    return rows;
}

} // namespace lather
