#include "engine/base/variables.hpp"
#include "engine/function/dates.hpp"
#include "engine/value/date_names.hpp"
#include "steps/rows/calculation.hpp"

namespace lather {
namespace {

using enum Operands::Position;

const Zone& run_zone(const Operands& operands) {
    return operands.environment.conventions().zone;
}

/// A Timestamp keeps its nanoseconds where the result can hold them.
Term dates_at(Operands::Position position, const Operands& operands) {
    const bool fine = operands.declared_type == Type::Timestamp && operands.field(position).type == Type::Timestamp;
    return operands.as(position, fine ? Type::Timestamp : Type::Date);
}

/// Kettle takes the hour, and no other part, in the field's own zone.
Zone zone_for(DatePart part, const Operands& operands) {
    const std::string& own = operands.field(A).format.zone;
    const bool in_own =
        part == DatePart::Hour && !own.empty() &&
        !operands.environment.variables().is_on("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION");
    return in_own ? Zone::named(own) : run_zone(operands);
}

auto part(DatePart which, std::optional<WeekRule> rule = {}) {
    return [=](const Operands& operands) {
        const WeekRule weeks = rule.value_or(DateNames::of(operands.environment.conventions().locale).weeks);
        const auto function = [=, zone = zone_for(which, operands)](const Column& dates, Faults& /*faults*/) {
            return date_part(dates, which, zone, weeks);
        };
        return applied(Type::Integer, function, dates_at(A, operands));
    };
}

auto adding(TimeUnit unit) {
    return [unit](const Operands& operands) {
        const auto function = [unit, zone = run_zone(operands)](const Column& dates, const Column& counts,
                                                                Faults& faults) {
            return add_to_dates(dates, counts, unit, zone, faults);
        };
        const Term dates = dates_at(A, operands);
        return applied(dates.type, function, dates, operands.as(B, Type::Integer));
    };
}

auto difference(TimeUnit unit) {
    return [unit](const Operands& operands) {
        const auto function = [unit, zone = run_zone(operands)](const Column& ends, const Column& starts,
                                                                Faults& faults) {
            return date_difference(ends, starts, unit, zone, faults);
        };
        return applied(Type::Integer, function, dates_at(A, operands), dates_at(B, operands));
    };
}

Term working_difference(const Operands& operands) {
    const auto function = [zone = run_zone(operands)](const Column& ends, const Column& starts, Faults& faults) {
        return working_days(ends, starts, zone, faults);
    };
    return applied(Type::Integer, function, dates_at(A, operands), dates_at(B, operands));
}

Term midnight(const Operands& operands) {
    const auto function = [zone = run_zone(operands)](const Column& dates, Faults& /*faults*/) {
        return without_time(dates, zone);
    };
    return applied(Type::Date, function, operands.as(A, Type::Date));
}

Term with_time(const Operands& operands) {
    const Term dates = dates_at(A, operands);
    return applied(dates.type, add_times, dates, operands.as(B, Type::String),
                   operands.names[C].empty() ? constant_term(Type::String, {}) : operands.as(C, Type::String));
}

} // namespace

std::vector<CalculationKind> date_calculations() {
    using enum Type;
    return {
        {"YEAR_OF_DATE", Integer, part(DatePart::Year)},
        {"QUARTER_OF_DATE", Integer, part(DatePart::Quarter)},
        {"MONTH_OF_DATE", Integer, part(DatePart::Month)},
        {"WEEK_OF_YEAR", Integer, part(DatePart::Week)},
        {"WEEK_OF_YEAR_ISO8601", Integer, part(DatePart::Week, iso_weeks)},
        {"YEAR_OF_DATE_ISO8601", Integer, part(DatePart::WeekYear, iso_weeks)},
        {"DAY_OF_YEAR", Integer, part(DatePart::DayOfYear)},
        {"DAY_OF_MONTH", Integer, part(DatePart::DayOfMonth)},
        {"DAY_OF_WEEK", Integer, part(DatePart::DayOfWeek)},
        {"HOUR_OF_DAY", Integer, part(DatePart::Hour)},
        {"MINUTE_OF_HOUR", Integer, part(DatePart::Minute)},
        {"SECOND_OF_MINUTE", Integer, part(DatePart::Second)},
        {"ADD_MONTHS", Date, adding(TimeUnit::Month)},
        {"ADD_DAYS", Date, adding(TimeUnit::Day)},
        {"ADD_HOURS", Date, adding(TimeUnit::Hour)},
        {"ADD_MINUTES", Date, adding(TimeUnit::Minute)},
        {"ADD_SECONDS", Date, adding(TimeUnit::Second)},
        {"ADD_TIME_TO_DATE", Date, with_time},
        {"REMOVE_TIME_FROM_DATE", Date, midnight},
        {"DATE_DIFF", Integer, difference(TimeUnit::Day)},
        {"DATE_DIFF_HR", Integer, difference(TimeUnit::Hour)},
        {"DATE_DIFF_MN", Integer, difference(TimeUnit::Minute)},
        {"DATE_DIFF_SEC", Integer, difference(TimeUnit::Second)},
        {"DATE_DIFF_MSEC", Integer, difference(TimeUnit::Millisecond)},
        {"DATE_WORKING_DIFF", Integer, working_difference},
    };
}

} // namespace lather
