#include "steps/rows/substitute.hpp"

#include "engine/data/converter.hpp"

namespace lather {

Substitute::Substitute(const SubstituteOptions& options, const Schema& schema, std::size_t index,
                       const Conventions& conventions)
    : index_(index) {
    Field field = schema[index];
    if (options.empty_string || options.text.empty()) {
        const bool is_text = options.empty_string && field.type == Type::String;
        value_ = Column::repeated(field.type, is_text ? Value(std::string()) : Value(), 1);
        return;
    }
    field.format.mask = options.mask.empty() ? field.format.mask : options.mask;
    Faults faults;
    value_ = Converter::parser(field, conventions)(Column::repeated(Type::String, options.text, 1), faults);
    if (!faults.empty()) {
        fault_ = faults.front();
    }
}

} // namespace lather
