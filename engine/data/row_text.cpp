#include "engine/data/row_text.hpp"

#include "engine/base/text.hpp"
#include "engine/value/iso.hpp"

namespace lather {

std::string row_text(const Batch& batch, std::size_t row, const Conventions& conventions) {
    std::vector<std::string> values;
    for (const Column& column : batch.columns()) {
        const std::string text = iso::to_text(column.at(row), column.type(), conventions.zone);
        const bool quoted = column.type() == Type::String || column.type() == Type::Binary;
        values.push_back(column.is_null(row) ? "null" : quoted ? in_quotes(text) : text);
    }
    return join(values, ", ");
}

} // namespace lather
