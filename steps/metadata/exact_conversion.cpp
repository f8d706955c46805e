#include "steps/metadata/exact_conversion.hpp"

#include "engine/base/text.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

bool counts(Type type) {
    return is_numeric(type) || type == Type::Boolean;
}

} // namespace

ExactConversion::ExactConversion(const Field& from, ColumnInfo to, const Conventions& conventions)
    : column_(std::move(to)), type_(exact_field(column_).type), zone_(conventions.zone) {
    if (from.type == type_ || from.type == Type::None) {
        return;
    }
    if ((counts(from.type) && counts(type_)) || (is_temporal(from.type) && is_temporal(type_))) {
        converter_.emplace(Field{.name = from.name, .type = from.type}, type_, conventions);
        way_back_.emplace(Field{.name = from.name, .type = type_}, from.type, conventions);
    } else if (from.type != Type::String && type_ != Type::String) {
        throw Error(fmt::format("the {} field {} cannot go into the {} column {}", type_name(from.type),
                                in_quotes(from.name), sql_type_name(column_.type), in_quotes(column_.name)));
    } else if (from.type == Type::String ? !from.format.mask.empty() || !from.format.decimal.empty() ||
                                               type_ == Type::Binary || type_ == Type::Boolean
                                         : from.type == Type::Binary) {
        converter_.emplace(from, type_, conventions);
    }
}

Column ExactConversion::operator()(const Column& values, Faults& faults) const {
    Column converted = convert(values, faults);
    if (way_back_) {
        find_changes(values, converted, faults);
    }
    if (column_.type == SqlType::Date || column_.type == SqlType::Time) {
        find_lost_parts(converted, faults);
    }
    find_misfits(converted, column_, faults);
    return converted;
}

Column ExactConversion::convert(const Column& values, Faults& faults) const {
    if (converter_) {
        return (*converter_)(values, faults);
    }
    if (values.type() == type_) {
        return values;
    }
    // Text that declares no spelling has ISO's.
    return compute_column(column_.name, type_, values.size(), faults, [&](ColumnBuilder& builder, std::size_t row) {
        if (values.is_null(row)) {
            builder.append_null();
        } else if (type_ == Type::String) {
            builder.append(iso::to_text(values.at(row), values.type(), zone_));
        } else {
            builder.append_value(iso::parse_value(values.texts()[row], type_, zone_));
        }
    });
}

void ExactConversion::find_changes(const Column& values, const Column& converted, Faults& faults) const {
    Faults unconverted;
    const Column back = (*way_back_)(converted, unconverted);
    with_storage(values.type(), [&]<class T>(std::type_identity<T>) {
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (!converted.is_null(row) && !(values.values<T>()[row] == back.values<T>()[row])) {
                faults.push_back(
                    {row, column_.name,
                     fmt::format("{} would lose digits as {}", iso::to_text(values.at(row), values.type(), zone_),
                                 sql_type_name(column_.type))});
            }
        }
    });
}

void ExactConversion::find_lost_parts(const Column& instants, Faults& faults) const {
    const bool is_date = column_.type == SqlType::Date;
    for (std::size_t row = 0; row < instants.size(); ++row) {
        const CivilTime time = zone_.to_civil(instants.values<Instant>()[row]);
        const CivilTime day{time.year, time.month, time.day};
        if (!instants.is_null(row) && day != (is_date ? time : CivilTime())) {
            faults.push_back({row, column_.name,
                              fmt::format("{} would lose its {} as {}", iso::to_text(instants.at(row), type_, zone_),
                                          is_date ? "time of day" : "date", sql_type_name(column_.type))});
        }
    }
}

} // namespace lather
