#include "engine/flow/error_handling.hpp"

#include <fmt/core.h>

namespace lather {

void ErrorHandling::describe(Spec& spec) {
    spec.expanded("nr_valuename", count_field_, "The field for the number of errors.");
    spec.expanded("descriptions_valuename", description_field_, "The field for the cause.");
    spec.expanded("fields_valuename", fields_field_, "The field for the name of the field at fault.");
    spec.expanded("codes_valuename", code_field_, "The field for the error's code.");
    spec.integer("max_errors", most_rows_, "The run fails past this many rejected rows.");
    spec.integer("max_pct_errors", most_percent_, "The run fails past this percentage of rejected rows.");
    spec.integer("min_pct_rows", least_rows_for_percent_, "Rows to read before the percentage counts.");
}

Schema ErrorHandling::with_error_fields(Schema rejected) const {
    for (Field field : {Field{count_field_, Type::Integer, 3, 0}, Field{description_field_, Type::String},
                        Field{fields_field_, Type::String}, Field{code_field_, Type::String}}) {
        if (!field.name.empty()) {
            rejected.add(std::move(field));
        }
    }
    return rejected;
}

Batch ErrorHandling::error_rows(const Batch& input, const Faults& faults, std::string_view default_code) const {
    RowList rows;
    rows.reserve(faults.size());
    for (const Fault& fault : faults) {
        rows.push_back(static_cast<RowIndex>(fault.row));
    }
    Batch batch = input.take(rows);
    const auto add = [&](const std::string& field, Type type, auto value_of) {
        if (!field.empty()) {
            ColumnBuilder builder(type, faults.size());
            for (const Fault& fault : faults) {
                builder.append(value_of(fault));
            }
            batch.add(builder.finish().with_empty_as_null());
        }
    };
    add(count_field_, Type::Integer, [](const Fault& fault) { return fault.count; });
    add(description_field_, Type::String, [](const Fault& fault) { return std::string_view(fault.message); });
    add(fields_field_, Type::String, [](const Fault& fault) { return std::string_view(fault.field); });
    add(code_field_, Type::String, [&](const Fault& fault) { return fault.code.empty() ? default_code : fault.code; });
    return batch;
}

void ErrorHandling::count_rejection(std::int64_t row_number) {
    note_rows_seen(row_number - 1);
    if (++rejected_ > most_rows_ && most_rows_ > 0) {
        throw Error(fmt::format("{} rows were rejected, and the error hop allows {}", rejected_, most_rows_));
    }
    if (row_number >= least_rows_for_percent_) {
        check_share(row_number);
    }
}

void ErrorHandling::note_rows_seen(std::int64_t rows) {
    if (!share_judged_ && rows >= least_rows_for_percent_) {
        share_judged_ = true;
        check_share(least_rows_for_percent_);
    }
}

void ErrorHandling::check_share(std::int64_t rows) const {
    if (most_percent_ > 0 && most_percent_ < 100 && rejected_ * 100 > most_percent_ * rows) {
        throw Error(fmt::format("{} of the first {} rows were rejected, and the error hop allows {}%", rejected_, rows,
                                most_percent_));
    }
}

} // namespace lather
