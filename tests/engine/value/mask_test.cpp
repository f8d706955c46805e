#include "engine/base/error.hpp"
#include "engine/value/date_reader.hpp"
#include "engine/value/date_writer.hpp"
#include "engine/value/iso.hpp"
#include "engine/value/number_reader.hpp"
#include "engine/value/number_writer.hpp"

#include <catch2/catch.hpp>

#include <random>

using namespace lather;

namespace {

constexpr int tries = 1500;

struct Random {
    std::mt19937_64 bits{20240229};

    std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(bits() % end); }
    std::int64_t integer() { return static_cast<std::int64_t>(bits()) >> below(64); }
    Decimal decimal() { return Decimal(integer(), static_cast<int>(below(20)) - 2); }

    /// Short decimals, so that many are ties, and their neighbours, and doubles with all their digits.
    double number() {
        const double near =
            Decimal((below(2'000'000'000) - 1'000'000'000) >> below(30), static_cast<int>(below(12))).to_double();
        return std::array{near, near, std::nextafter(near, 0), near * 1e7 / 3, decimal().to_double()}[below(5)];
    }

    /// From the first century to the twelfth millennium, but mostly near the present.
    Instant instant() {
        const std::int64_t millis =
            below(4) == 0 ? below(380'000'000'000'000) - 60'000'000'000'000 : below(2'000'000'000'000);
        return {millis, static_cast<int>(below(nanos_per_milli))};
    }

    /// `text` with one character changed, added or dropped, half of the time.
    std::string mistyped(std::string text) {
        constexpr std::string_view characters = "0000112359.,-:/ E\xc3";
        const std::string character(below(4) == 0 ? 0 : 1, characters[below(characters.size())]);
        return below(2) == 0 ? text : text.replace(below(std::ssize(text)), below(2), character);
    }
};

template <class Writer, class T> std::string written(const Writer& writer, const T& value) {
    std::string text;
    writer.append(text, value);
    return text;
}

/// Gives 1 if the quick path took the value.
template <class Writer, class T> int check_quick_writing(const Writer& writer, const T& value) {
    std::vector<char> room(Writer::quick_room);
    char* const end = writer.write_quickly(room.data(), value);
    if (end) {
        REQUIRE(std::string(room.data(), end) == written(writer, value));
    }
    return end ? 1 : 0;
}

template <class T, class Reader> int check_quick_reading(const Reader& reader, const std::string& text) {
    T quick{};
    if (!reader.read_quickly(text, quick)) {
        return 0;
    }
    INFO(text);
    T general{};
    reader.read(text, general);
    REQUIRE(iso::to_text(quick, Type::Timestamp, {}) == iso::to_text(general, Type::Timestamp, {}));
    return 1;
}

} // namespace

TEST_CASE("the quick paths of number masks give the general ones' results") {
    const char* const mask = GENERATE("#", "0.00", "#.##", "#,##0.###", "####0.0#########", "#.00", "0.", "0,000,000.0",
                                      "#.##################");
    const Format symbols = GENERATE(Format{}, Format{.decimal = ",", .group = "."});
    INFO(mask << " with decimal " << symbols.decimal);
    const NumberWriter writer({mask, symbols});
    const NumberReader reader({mask, symbols}, false);
    Random random;
    int quick_writes = 0;
    int quick_reads = 0;
    for (int count = 0; count < tries; ++count) {
        quick_writes += check_quick_writing(writer, random.integer()) + check_quick_writing(writer, random.number()) +
                        check_quick_writing(writer, random.decimal());
        const std::string text = random.mistyped(written(writer, random.number()));
        quick_reads += check_quick_reading<std::int64_t>(reader, text) + check_quick_reading<double>(reader, text) +
                       check_quick_reading<Decimal>(reader, text);
    }
    CHECK(quick_writes > 2 * tries);
    CHECK(quick_reads > tries / 10);
}

TEST_CASE("numbers come back from masks that keep all their digits") {
    const std::string places(40, '#');
    const std::string mask = GENERATE_COPY("#." + places, "#,##0." + places + ";(#)", "0." + places + "E0",
                                           "##0." + places + "E00", " 0000." + places + " '%'");
    INFO(mask);
    const NumberWriter writer({mask, {}});
    const NumberReader reader({mask, {}}, false);
    const auto check = [&]<class T>(const T& value) {
        T back{};
        reader.read(written(writer, value), back);
        REQUIRE((back == value));
        check_quick_writing(writer, value);
    };
    Random random;
    for (int count = 0; count < tries; ++count) {
        check(random.integer());
        check(random.number());
        check(random.decimal());
    }
}

TEST_CASE("a Number is rounded by its binary value, as printf rounds it") {
    const NumberWriter writer({"0.00", {}});
    Random random;
    for (int count = 0; count < tries; ++count) {
        const double number = static_cast<double>(random.below(2'000'000) - 1'000'000) / 1000;
        std::array<char, 32> expected{};
        std::snprintf(expected.data(), expected.size(), "%.2f", number);
        REQUIRE(written(writer, number) == expected.data());
    }
}

TEST_CASE("the quick paths of date masks give the general ones' results") {
    const auto [mask, type] = GENERATE(table<const char*, Type>({{"yyyy-MM-dd", Type::Date},
                                                                 {"yyyyMMddHHmm", Type::Date},
                                                                 {"yyyy/MM/dd HH:mm:ss.SSS", Type::Date},
                                                                 {"HH时 dd.MM.yyyy", Type::Date},
                                                                 {"yyyy-MM-dd HH:mm:ss.SSSSSS", Type::Timestamp}}));
    const Format format{.zone = GENERATE("UTC", "America/Sao_Paulo"), .lenient_date = GENERATE(false, true)};
    INFO(mask << " in " << format.zone);
    const DateWriter writer({mask, type, format, {}});
    const DateReader reader({mask, type, format, {}});
    Random random;
    int quick_writes = 0;
    int quick_reads = 0;
    for (int count = 0; count < tries; ++count) {
        const Instant instant = random.instant();
        quick_writes += check_quick_writing(writer, instant);
        quick_reads += check_quick_reading<Instant>(reader, random.mistyped(written(writer, instant)));
    }
    CHECK(quick_writes > tries / 2);
    CHECK(quick_reads > tries / 4);
}

TEST_CASE("instants come back from masks that say all of them") {
    const std::string date = GENERATE("G yyyy-MM-dd", "EEEE, d MMMM yyyy", "yyyy DDD", "YYYY ww u", "yyyy MMM F E");
    const Format format{.locale = GENERATE("en_US", "de_DE", "fr_FR"), .zone = "Australia/Lord_Howe"};
    const DatePattern pattern(date + " h:m:s.SSSSSSSSS a XXX", Type::Timestamp, format, {});
    const DateWriter writer(pattern);
    const DateReader reader(pattern);
    Random random;
    for (int count = 0; count < tries / 3; ++count) {
        const Instant instant = random.instant();
        const std::string text = written(writer, instant);
        INFO(text);
        Instant back;
        reader.read(text, back);
        REQUIRE((back == instant));
    }
}

TEST_CASE("a two-digit year lies within eighty years back and twenty ahead") {
    const DatePattern pattern("dd/MM/yy", Type::Date, {}, {});
    const Instant today = start_of_day(current_instant(), {});
    for (const int months : {-80 * 12 + 1, 0, 20 * 12 - 1}) {
        const Instant date = add_months(today, months, {});
        Instant back;
        DateReader(pattern).read(written(DateWriter(pattern), date), back);
        CHECK(back.millis == date.millis);
    }
}
