#include "engine/value/zone.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/reform.hpp"
#include "engine/value/zone_rules.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>
#include <unicode/timezone.h>

#include <cstdlib>
#include <ctime>
#include <map>
#include <mutex>

namespace lather {
namespace {

using Rules = Zone::Rules;
using SharedRules = std::shared_ptr<const Rules>;

cctz::time_point<cctz::seconds> time_point_at(std::int64_t second) {
    return cctz::time_point<cctz::seconds>(cctz::seconds(second));
}

SharedRules fixed_rules(std::string name, int offset) {
    return std::make_shared<Rules>(Rules{.name = std::move(name), .standard_offset = offset});
}

SharedRules offset_rules(int offset) {
    const int minutes = std::abs(offset) / 60;
    return fixed_rules(fmt::format("GMT{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60), offset);
}

SharedRules tabulated_rules(std::string name, const cctz::time_zone& zone) {
    Rules rules{.name = std::move(name)};
    rules.after_table = [zone](std::int64_t second) {
        const auto found = zone.lookup(time_point_at(second));
        return Rules::Period{second + 1, found.offset, found.is_dst};
    };
    rules.standard_offset = std::min(rules.after_table(Rules::table_end).offset,
                                     rules.after_table(Rules::table_end + 182 * seconds_per_day).offset);
    for (std::int64_t start = Rules::table_start; start < Rules::table_end; start = rules.periods.back().end) {
        Rules::Period& period = rules.periods.emplace_back(rules.after_table(start));
        period.end = Rules::table_end;
        if (cctz::time_zone::civil_transition change; zone.next_transition(time_point_at(start), &change)) {
            period.end = std::min(period.end, change.from - cctz::civil_second(1970) - period.offset);
        }
        while (Rules::table_start + (std::ssize(rules.buckets) << Rules::bucket_bits) < period.end) {
            rules.buckets.push_back(static_cast<std::uint16_t>(rules.periods.size() - 1));
        }
    }
    if (rules.periods.size() == 1) {
        return fixed_rules(rules.name, rules.standard_offset);
    }
    return std::make_shared<Rules>(std::move(rules));
}

/// "GMT+8", "GMT+0800", "UTC+08:00" or "+08:00".
std::optional<int> offset_named(std::string_view name) {
    if (name.starts_with("GMT") || name.starts_with("UTC")) {
        name.remove_prefix(3);
    }
    if (name.size() < 2 || (name[0] != '+' && name[0] != '-')) {
        return std::nullopt;
    }
    std::string digits(name.substr(1));
    if (digits.size() > 3 && digits[digits.size() - 3] == ':') {
        digits.erase(digits.size() - 3, 1);
    }
    if (digits.size() > 4 || digits.find_first_not_of("0123456789") != std::string::npos) {
        return std::nullopt;
    }
    const int clock = std::stoi(digits) * (digits.size() <= 2 ? 100 : 1);
    if (clock / 100 > 23 || clock % 100 > 59) {
        return std::nullopt;
    }
    return (name[0] == '-' ? -60 : 60) * (clock / 100 * 60 + clock % 100);
}

/// The IANA name for one of Java's old ones, such as PST or CTT.
std::string canonical_name(const std::string& name) {
    icu::UnicodeString canonical;
    UErrorCode status = U_ZERO_ERROR;
    std::string text;
    return icu::TimeZone::getCanonicalID(icu::UnicodeString::fromUTF8(name), canonical, status).toUTF8String(text);
}

/// Null for an unknown name.
SharedRules load_rules(const std::string& name) {
    if (name == "UTC" || name == "GMT" || name == "Z") {
        return fixed_rules(name == "Z" ? "UTC" : name, 0);
    }
    if (const auto offset = offset_named(name)) {
        return offset_rules(*offset);
    }
    // cctz would open any path that it is given.
    if (name.empty() || name.starts_with('/') || name.find_first_of(".:") != std::string::npos) {
        return nullptr;
    }
    cctz::time_zone zone;
    if (!cctz::load_time_zone(name, &zone)) {
        const std::string canonical = canonical_name(name);
        if (canonical.empty() || !cctz::load_time_zone(canonical, &zone)) {
            return nullptr;
        }
    }
    return tabulated_rules(name, zone);
}

SharedRules cached_rules(const std::string& name) {
    static std::mutex mutex;
    static std::map<std::string, SharedRules> known;
    const std::lock_guard lock(mutex);
    if (const auto found = known.find(name); found != known.end()) {
        return found->second;
    }
    SharedRules rules = load_rules(name);
    if (rules) {
        known.emplace(name, rules);
    }
    return rules;
}

/// TZ holds a name or a path, and the machine's zone is a link to a file that bears its name.
std::string local_name() {
    const char* const setting = std::getenv("TZ");
    std::string name = setting ? setting + (*setting == ':' ? 1 : 0) : "/etc/localtime";
    if (name.starts_with('/')) {
        const std::unique_ptr<char, decltype(&std::free)> path(realpath(name.c_str(), nullptr), &std::free);
        name = path ? path.get() : "";
    }
    constexpr std::string_view folder = "zoneinfo/";
    if (const std::size_t start = name.find(folder); start != std::string::npos) {
        name.erase(0, start + folder.size());
    }
    return name.empty() ? "UTC" : name;
}

SharedRules local_rules() {
    if (SharedRules rules = cached_rules(local_name())) {
        return rules;
    }
    if (cctz::time_zone zone = cctz::local_time_zone(); zone != cctz::utc_time_zone()) {
        return tabulated_rules("localtime", zone);
    }
    // A POSIX rule such as CST-8, of which Java too keeps only the present offset.
    const std::time_t now = std::time(nullptr);
    std::tm clock{};
    localtime_r(&now, &clock);
    return offset_rules(static_cast<int>(clock.tm_gmtoff));
}

} // namespace

Zone::Zone() {
    static const SharedRules utc = fixed_rules("UTC", 0);
    rules_ = utc;
}

Zone Zone::local() {
    return Zone(local_rules());
}

Zone Zone::named(std::string_view name) {
    SharedRules rules = cached_rules(std::string(trimmed(name)));
    if (!rules) {
        throw Error(
            fmt::format("unknown time zone {}: use a name such as Europe/Berlin, or GMT+08:00", in_quotes(name)));
    }
    return Zone(std::move(rules));
}

const std::string& Zone::name() const {
    return rules_->name;
}

int Zone::offset_at(Instant instant) const {
    return rules_->period_at(floor_divide(instant.millis, 1000)).offset;
}

Instant Zone::to_instant(const CivilTime& time) const {
    constexpr std::int64_t nanos_per_second = 1'000'000'000;
    const std::int64_t days = days_from_date(static_cast<int>(time.year + floor_divide(time.month - 1, 12)),
                                             static_cast<int>(floor_modulo(time.month - 1, 12)) + 1, time.day);
    const std::int64_t second =
        days * seconds_per_day + second_of_day(time) + floor_divide(time.nanos, nanos_per_second);
    const auto nanos = static_cast<int>(floor_modulo(time.nanos, nanos_per_second));
    return second < reform::first_day * seconds_per_day ? reform::early_instant(second, nanos, *this)
                                                        : rules_->from_wall(second, nanos);
}

CivilTime Zone::to_civil(Instant instant) const {
    const std::int64_t second = floor_divide(instant.millis, 1000) + offset_at(instant) - instant.skipped;
    const std::int64_t day = floor_divide(second, seconds_per_day);
    CivilTime time =
        day >= reform::first_day || reform::was_skipped(instant) ? date_from_days(day) : calendar_date(day);
    set_second_of_day(time, static_cast<unsigned>(floor_modulo(second, seconds_per_day)));
    time.nanos = static_cast<int>(floor_modulo(instant.millis, 1000)) * nanos_per_milli + instant.nanos;
    return time;
}

} // namespace lather
