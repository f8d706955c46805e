#include "engine/value/date_names.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/value/zone_rules.hpp"

#include <unicode/calendar.h>
#include <unicode/dtfmtsym.h>
#include <unicode/tznames.h>
#include <unicode/uchar.h>

#include <algorithm>

namespace lather {
namespace {

using Symbols = icu::DateFormatSymbols;

std::string to_utf8(const icu::UnicodeString& text) {
    std::string bytes;
    return text.toUTF8String(bytes);
}

icu::Locale icu_locale(std::string_view name) {
    return icu::Locale::createCanonical(std::string(name).c_str());
}

void check(UErrorCode status, std::string_view locale) {
    if (U_FAILURE(status)) {
        throw Error("cannot load the date names of locale " + in_quotes(locale));
    }
}

DateNames english_names() {
    const auto words = [](std::vector<std::string> full) {
        DateNames::Words both{full, std::move(full)};
        for (std::string& word : both.brief) {
            word = word.substr(0, 3);
        }
        return both;
    };
    return {words({"January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
                   "November", "December"}),
            words({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}), words({"AM", "PM"}),
            words({"BC", "AD"})};
}

/// Java 8 has names of its own, older than ICU's. These are the ways in which they differ.
class JavaSpelling {
public:
    explicit JavaSpelling(std::string_view language) : language_(language) {}

    bool is_one_of(std::initializer_list<std::string_view> languages) const {
        return std::ranges::find(languages, language_) != languages.end();
    }

    Symbols::DtWidthType brief_width() const { return language_ == "zh" ? Symbols::WIDE : Symbols::ABBREVIATED; }

    std::vector<std::string> spell(std::span<const icu::UnicodeString> words, bool brief, bool weekdays) const {
        std::vector<std::string> spelled;
        for (icu::UnicodeString word : words) {
            if (brief && is_one_of({"de", "es", "it", "nl", "pt", "ru", "sv", "da", "pl"})) {
                word.findAndReplace(".", "").truncate(3);
            }
            if (brief && !weekdays && is_one_of({"ja"})) {
                word.findAndReplace(u"月", "");
            }
            if ((is_one_of({"pt"}) && (weekdays || !brief)) || (is_one_of({"ru"}) && weekdays && brief)) {
                word.setCharAt(0, static_cast<char16_t>(u_toupper(word[0])));
            }
            spelled.push_back(to_utf8(word));
        }
        return spelled;
    }

private:
    std::string_view language_;
};

void translate(DateNames& names, const icu::Locale& locale) {
    UErrorCode status = U_ZERO_ERROR;
    const Symbols symbols(locale, status);
    check(status, locale.getName());
    const JavaSpelling java(locale.getLanguage());
    std::int32_t count = 0;
    for (const bool brief : {false, true}) {
        const auto width = brief ? java.brief_width() : Symbols::WIDE;
        const auto list = brief ? &DateNames::Words::brief : &DateNames::Words::full;
        names.months.*list = java.spell({symbols.getMonths(count, Symbols::FORMAT, width), 12}, brief, false);
        auto& weekdays = names.weekdays.*list;
        weekdays = java.spell({symbols.getWeekdays(count, Symbols::FORMAT, width) + UCAL_SUNDAY, 7}, brief, true);
        std::rotate(weekdays.begin(), weekdays.begin() + 1, weekdays.end());
        names.eras.*list = java.spell({symbols.getEras(count), 2}, false, false);
        if (java.is_one_of({"zh", "ja", "ko", "sv", "fi", "el", "th", "ar"})) {
            names.day_halves.*list = java.spell({symbols.getAmPmStrings(count), 2}, false, false);
        }
    }
}

WeekRule week_rule(const icu::Locale& locale) {
    if (std::string_view(locale.getLanguage()) == "zh") {
        return {};
    }
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::Calendar> calendar(
        icu::Calendar::createInstance(*icu::TimeZone::getGMT(), locale, status));
    check(status, locale.getName());
    return {(calendar->getFirstDayOfWeek(status) + 5) % 7 + 1, calendar->getMinimalDaysInFirstWeek()};
}

} // namespace

DateNames DateNames::of(std::string_view locale) {
    DateNames names = english_names();
    if (locale != "en_US") {
        const icu::Locale found = icu_locale(locale);
        names.weeks = week_rule(found);
        if (std::string_view(found.getLanguage()) != "en") {
            translate(names, found);
        }
    }
    return names;
}

std::vector<ZoneName> zone_names(const Zone& zone, std::string_view locale) {
    const int offset = zone.rules().standard_offset;
    if (zone.name().ends_with("UTC")) {
        return {2, {"Coordinated Universal Time", "UTC"}};
    }
    UErrorCode status = U_ZERO_ERROR;
    using Names = std::unique_ptr<icu::TimeZoneNames>;
    const Names words(icu::TimeZoneNames::createInstance(icu_locale(locale), status));
    const Names letters(icu::TimeZoneNames::createTZDBInstance(icu::Locale::getUS(), status));
    // The zone database's list lacks British Summer Time.
    const Names british(icu::TimeZoneNames::createInstance(icu::Locale::getUK(), status));
    check(status, locale);
    icu::UnicodeString id;
    icu::TimeZone::getCanonicalID(icu::UnicodeString::fromUTF8(zone.name()), id, status);
    const auto find = [&](const Names& names, UTimeZoneNameType type) {
        icu::UnicodeString name;
        return to_utf8(names->getDisplayName(id, type, icu::Calendar::getNow(), name));
    };
    const auto brief = [&](UTimeZoneNameType type) {
        const std::string name = find(letters, type);
        return name.empty() ? find(british, type) : name;
    };
    return {{find(words, UTZNM_LONG_STANDARD), brief(UTZNM_SHORT_STANDARD), offset},
            {find(words, UTZNM_LONG_DAYLIGHT), brief(UTZNM_SHORT_DAYLIGHT), offset + 3600}};
}

std::span<const ZoneName> well_known_zone_names() {
    // India and Israel both have IST, so only a field in one of those zones reads it. CST is Chicago's, as in Java.
    static const std::vector<ZoneName> all = [] {
        std::vector<ZoneName> names;
        for (const char* const zone : {"UTC",
                                       "America/New_York",
                                       "America/Chicago",
                                       "America/Denver",
                                       "America/Los_Angeles",
                                       "America/Anchorage",
                                       "Pacific/Honolulu",
                                       "America/Halifax",
                                       "America/St_Johns",
                                       "America/Sao_Paulo",
                                       "America/Argentina/Buenos_Aires",
                                       "Europe/London",
                                       "Europe/Lisbon",
                                       "Europe/Paris",
                                       "Europe/Athens",
                                       "Europe/Moscow",
                                       "Africa/Johannesburg",
                                       "Asia/Shanghai",
                                       "Asia/Hong_Kong",
                                       "Asia/Singapore",
                                       "Asia/Tokyo",
                                       "Asia/Seoul",
                                       "Australia/Perth",
                                       "Australia/Adelaide",
                                       "Australia/Sydney",
                                       "Pacific/Auckland"}) {
            std::ranges::move(zone_names(Zone::named(zone), "en_US"), std::back_inserter(names));
        }
        return names;
    }();
    return all;
}

} // namespace lather
