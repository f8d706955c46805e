#include "engine/data/converter.hpp"

#include "engine/base/text.hpp"
#include "engine/data/conversions.hpp"

namespace lather {

class Converter::Kernel {
public:
    std::string field;
    Type from;
    Conversion convert;
};

namespace {

Conversion choose_conversion(const Field& from, Type to, const Conventions& conventions) {
    if (from.type == Type::None) {
        return [to](const Column& column, Faults& /*faults*/) { return Column::nulls(to, column.size()); };
    }
    return within("field " + in_quotes(from.name), [&] {
        if (from.type == Type::String) {
            return reading_conversion(from.format, to, conventions);
        }
        return to == Type::String ? writing_conversion(from, conventions) : cast_conversion(from.type, to);
    });
}

} // namespace

Converter::Converter(const Field& from, Type to, const Conventions& conventions)
    : kernel_(std::make_shared<Kernel>(Kernel{from.name, from.type, choose_conversion(from, to, conventions)})) {}

Converter Converter::parser(const Field& field, const Conventions& conventions) {
    return {{.name = field.name, .type = Type::String, .format = field.format}, field.type, conventions};
}

Column Converter::operator()(const Column& column, Faults& faults) const {
    const std::size_t earlier = faults.size();
    Column converted = kernel_->convert(column, faults);
    for (Fault& fault : std::span(faults).subspan(earlier)) {
        fault.field = kernel_->field;
    }
    return converted;
}

Column Converter::operator()(const Column& column) const {
    Faults faults;
    Column converted = kernel_->convert(column, faults);
    if (!faults.empty()) {
        throw ValueError("field " + in_quotes(kernel_->field) + ": " + faults.front().message);
    }
    return converted;
}

Value Converter::operator()(const Value& value) const {
    return (*this)(Column::repeated(kernel_->from, value, 1)).at(0);
}

Value parse_constant(std::string_view text, const Field& field, const Conventions& conventions) {
    return Converter::parser(field, conventions)(Value(std::string(text)));
}

} // namespace lather
