#include "engine/base/error.hpp"
#include "engine/base/words.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/rows/adding_step.hpp"

#include <sys/random.h>

#include <array>
#include <charconv>

namespace lather {
namespace {

enum class Kind { Number, Integer, Text, TimeUuid, RandomUuid, Md5, Sha1 };

struct RandomField {
    std::string name;
    Kind kind = Kind::Number;

    void describe(Spec& spec) {
        spec.text("name", name, "The field's name.");
        spec.choice("type", kind,
                    {{"random number", Kind::Number},
                     {"random integer", Kind::Integer},
                     {"random string", Kind::Text},
                     {"random uuid", Kind::TimeUuid},
                     {"random uuid4", Kind::RandomUuid},
                     {"random machmacmd5", Kind::Md5},
                     {"random machmacsha1", Kind::Sha1}},
                    "What it holds.");
    }
};

struct Options {
    std::vector<RandomField> fields;

    void describe(Spec& spec) { spec.list("fields/field", fields, "The fields to add."); }
};

Field field_of(const RandomField& random, const Conventions& conventions) {
    switch (random.kind) {
    case Kind::Number:
        return made_field(random.name, Type::Number, conventions, 10, 5);
    case Kind::Integer:
        return made_field(random.name, Type::Integer, conventions, 10, 0);
    case Kind::Text:
        return {random.name, Type::String, 13};
    case Kind::TimeUuid:
    case Kind::RandomUuid:
        return {random.name, Type::String, 36};
    default:
        return {random.name, Type::String, 100};
    }
}

/// The system's unpredictable bits, fetched many at a time.
class RandomBits {
public:
    std::uint64_t next() {
        if (left_ == 0) {
            const ssize_t size = getrandom(words_.data(), sizeof words_, 0);
            if (size < static_cast<ssize_t>(sizeof words_[0])) {
                throw system_failure("cannot get random bytes");
            }
            left_ = size / sizeof words_[0];
        }
        return words_[--left_];
    }

private:
    std::array<std::uint64_t, 512> words_{};
    std::size_t left_ = 0;
};

/// The lowest `digits` of `bits`.
char* write_hex(char* out, std::uint64_t bits, int digits) {
    for (int shift = digits * 4 - 4; shift >= 0; shift -= 4) {
        *out++ = "0123456789abcdef"[bits >> shift & 15];
    }
    return out;
}

/// `time` has 60 bits, and `rest` 62.
char* write_uuid(char* out, char version, std::uint64_t time, std::uint64_t rest) {
    const auto dash = [](char* end) { return store_unaligned(end, '-'); };
    out = dash(write_hex(out, time, 8));
    out = dash(write_hex(out, time >> 32, 4));
    out = dash(write_hex(store_unaligned(out, version), time >> 48, 3));
    out = dash(write_hex(out, (rest >> 48 & 0x3fff) | 0x8000, 4));
    return write_hex(out, rest, 12);
}

class RandomValue final : public AddingStep {
public:
    RandomValue(const Options& options, Binding& binding) : AddingStep(binding), options_(options) {
        Schema schema = binding.input();
        for (const RandomField& random : options.fields) {
            schema.add(field_of(random, binding.conventions()));
        }
        binding.set_output(std::move(schema));
    }

private:
    void add_columns(Batch& batch, Context& context) override {
        constexpr std::int64_t millis_before_1970 = -days_from_date(1582, 10, 15) * millis_per_day;
        uuid_time_ = std::max<std::uint64_t>(uuid_time_, (current_instant().millis + millis_before_1970) * 10'000);
        for (const RandomField& random : options_.fields) {
            ColumnBuilder builder(field_of(random, context.conventions()).type, batch.rows());
            for (std::size_t row = 0; row < batch.rows(); ++row) {
                append(builder, random.kind);
            }
            batch.add(builder.finish());
        }
    }

    void append(ColumnBuilder& builder, Kind kind) {
        if (kind == Kind::Number) {
            builder.append(static_cast<double>(bits_.next() >> 11) * 0x1p-53);
        } else if (kind == Kind::Integer) {
            builder.append(std::int64_t{static_cast<std::int32_t>(bits_.next())});
        } else {
            char* const start = builder.text_space(longest_text);
            builder.append_written(write_text(start, kind) - start);
        }
    }

    char* write_text(char* out, Kind kind) {
        switch (kind) {
        case Kind::Text:
            return std::to_chars(out, out + longest_text, bits_.next() >> 1, 32).ptr;
        case Kind::TimeUuid:
            return write_uuid(out, '1', uuid_time_++, uuid_node_);
        case Kind::RandomUuid:
            return write_uuid(out, '4', bits_.next(), bits_.next());
        default:
            out = write_hex(write_hex(out, bits_.next(), 16), bits_.next(), 16);
            return kind == Kind::Sha1 ? write_hex(out, bits_.next(), 8) : out;
        }
    }

    static constexpr std::size_t longest_text = 40;

    const Options& options_;
    RandomBits bits_;
    std::uint64_t uuid_time_ = 0; ///< in tenths of a microsecond
    /// Random for each copy. The multicast bit says that it is no network card's address.
    std::uint64_t uuid_node_ = bits_.next() | std::uint64_t{1} << 40;
};

} // namespace

StepType random_value_type() {
    return step_type<RandomValue, Options>({
        .id = "RandomValue",
        .title = "Generate random value",
        .summary = "Adds random values to each row, or gives one row of them if no hop leads in.",
        .notes = "A number is from 0 up to 1, an integer has 32 bits and a sign, and a string has up to 13 letters and "
                 "digits. `random uuid` is of version 1, made of the time; the two MACs are 32 and 40 hexadecimal "
                 "digits. The bits come from the operating system, so they cannot be predicted.",
    });
}

} // namespace lather
