// Days and wall-clock times in the ISO calendar, with no zone.
#pragma once

#include "engine/value/zone.hpp"

namespace lather {

inline constexpr std::int64_t seconds_per_day = 86'400;
inline constexpr std::int64_t millis_per_day = seconds_per_day * 1000;
inline constexpr int nanos_per_milli = 1'000'000;

/// For a positive divisor.
constexpr std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t floor_modulo(std::int64_t number, std::int64_t divisor) {
    return number % divisor + (number % divisor < 0 ? divisor : 0);
}

constexpr bool is_leap_year(std::int64_t year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

constexpr int days_in_month(int month, bool leap_year) {
    return month == 2 ? 28 + (leap_year ? 1 : 0) : 30 + ((month + month / 8) & 1);
}

/// Years are counted from March, which puts the leap day last, and from so long ago that none is negative.
namespace march_year {

inline constexpr std::int64_t cycles_back = 6'000'000;
inline constexpr std::int64_t years_back = cycles_back * 400;
inline constexpr std::int64_t days_back = cycles_back * 146'097 + 719'468;

constexpr unsigned days_before(int month) {
    return (153 * static_cast<unsigned>(month > 2 ? month - 3 : month + 9) + 2) / 5;
}

constexpr CivilTime date(std::int64_t year, unsigned day_of_year) {
    const unsigned month = (5 * day_of_year + 2) / 153;
    return {static_cast<int>(month < 10 ? year : year + 1), static_cast<int>(month < 10 ? month + 3 : month - 9),
            static_cast<int>(day_of_year - (153 * month + 2) / 5 + 1)};
}

} // namespace march_year

/// Days since 1970-01-01. The month is from 1 to 12; the day may be any.
constexpr std::int64_t days_from_date(int year, int month, std::int64_t day) {
    const auto years = static_cast<std::uint64_t>(year + march_year::years_back - (month <= 2 ? 1 : 0));
    const std::uint64_t centuries = years / 100;
    const std::uint64_t days = years * 1461 / 4 - centuries + centuries / 4 + march_year::days_before(month);
    return static_cast<std::int64_t>(days) - march_year::days_back + day - 1;
}

constexpr CivilTime date_from_days(std::int64_t days) {
    const std::uint64_t quarters = 4 * static_cast<std::uint64_t>(days + march_year::days_back) + 3;
    const auto in_century = static_cast<unsigned>(quarters % 146'097) | 3;
    const auto years = static_cast<std::int64_t>(quarters / 146'097 * 100 + in_century / 1461);
    return march_year::date(years - march_year::years_back, in_century % 1461 / 4);
}

constexpr std::int64_t second_of_day(const CivilTime& time) {
    return (time.hour * std::int64_t{60} + time.minute) * 60 + time.second;
}

constexpr void set_second_of_day(CivilTime& time, unsigned second) {
    time.hour = static_cast<int>(second / 3600);
    time.minute = static_cast<int>(second / 60 % 60);
    time.second = static_cast<int>(second % 60);
}

} // namespace lather
