#include "engine/data/converter.hpp"
#include "engine/data/java_text.hpp"
#include "engine/data/keys.hpp"
#include "engine/step/step.hpp"
#include "engine/value/checksum.hpp"
#include "engine/value/iso.hpp"
#include "engine/value/strings.hpp"
#include "steps/common/required.hpp"

#include <functional>

namespace lather {
namespace {

using Kind = Checksum::Kind;
using Speller = std::function<Column(const Column&)>;

enum class Spelling { Decimal, Hexadecimal, Binary };

/// Kettle has turned values into bytes in three ways: since 8.1, until 7.1, and in 8.0.
enum class Evaluation { Unset, Bytes, Masked, Native };

struct Options {
    Kind kind = Kind::Crc32;
    std::string result_field;
    Spelling spelling = Spelling::Decimal;
    // Files from before these two options existed need the old behaviour.
    bool old_hexadecimal = true;
    bool spells_null = true;
    Evaluation evaluation = Evaluation::Unset;
    std::string separator;
    std::vector<std::string> fields;

    void describe(Spec& spec) {
        spec.choice("checksumtype", kind,
                    {{"CRC32", Kind::Crc32},
                     {"ADLER32", Kind::Adler32},
                     {"MD5", Kind::Md5},
                     {"SHA-1", Kind::Sha1},
                     {"SHA-256", Kind::Sha256},
                     {"SHA-384", Kind::Sha384},
                     {"SHA-512", Kind::Sha512}},
                    "The algorithm. CRC32 and ADLER32 give an Integer.");
        spec.expanded("resultfieldName", result_field, "The new field.");
        spec.choice(
            "resultType", spelling,
            {{"string", Spelling::Decimal}, {"hexadecimal", Spelling::Hexadecimal}, {"binary", Spelling::Binary}},
            "How a digest is given; `string` is its bytes in decimal, like `212-29-140`.");
        spec.flag("compatibilityMode", old_hexadecimal,
                  "Gives the hexadecimal of early Kettle, which is not the digest's own.");
        spec.flag("oldChecksumBehaviour", spells_null, "Counts a null as the text `null` instead of as nothing.");
        spec.text("fieldSeparatorString", separator, "A text to count between the fields.");
        spec.texts("fields/field", "name", fields, "The fields to sum up; all if none is given.", Spec::Kind::Field);
        spec.choice(
            "evaluationMethod", evaluation,
            {{"-", Evaluation::Unset},
             {"BYTES", Evaluation::Bytes},
             {"PENTAHO_STRINGS", Evaluation::Masked},
             {"NATIVE_STRINGS", Evaluation::Native}},
            "Overrules `oldChecksumBehaviour`: only BYTES counts null as nothing, and PENTAHO_STRINGS applies masks.");
    }

    std::string_view null_text() const {
        return (evaluation == Evaluation::Unset ? spells_null : evaluation != Evaluation::Bytes) ? "null" : "";
    }
};

void append_hexadecimal(std::string& text, unsigned byte, std::string_view digits) {
    text += digits[(byte >> 4) & 0xF];
    text += digits[byte & 0xF];
}

/// Early Kettle read the digest as UTF-8, as Java does, and spelled the low byte of each UTF-16 unit.
void append_old_hexadecimal(std::string& text, std::string_view digest) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto lies_in = [&](std::size_t place, unsigned char low, unsigned char high) {
        return place < digest.size() && static_cast<unsigned char>(digest[place] - low) <= high - low;
    };
    while (!digest.empty()) {
        // Java takes the bytes of a surrogate as one invalid character, not as three.
        if (lies_in(0, 0xED, 0xED) && lies_in(1, 0xA0, 0xBF)) {
            digest.remove_prefix(lies_in(2, 0x80, 0xBF) ? 3 : 2);
            text += "FD";
            continue;
        }
        const char32_t character = take_character(digest);
        if (character > 0xFFFF) {
            append_hexadecimal(text, (character - 0x10000) >> 10, digits);
        }
        append_hexadecimal(text, character, digits);
    }
}

class CheckSum final : public MapStep {
public:
    CheckSum(const Options& options, Binding& binding)
        : options_(options),
          indexes_(options.fields.empty() ? all_indexes(binding.input()) : binding.input().indexes_of(options.fields)),
          type_(Checksum::is_number(options.kind)      ? Type::Integer
                : options.spelling == Spelling::Binary ? Type::Binary
                                                       : Type::String) {
        for (const std::size_t index : indexes_) {
            const Field& field = binding.input()[index];
            spellers_.push_back(options.evaluation == Evaluation::Masked
                                    ? Speller(Converter::formatter(field, binding.conventions()))
                                    : Speller(JavaText(field, JavaText::Style::Native, binding.conventions())));
        }
        if (type_ == Type::String && options.spelling == Spelling::Hexadecimal && options.old_hexadecimal) {
            binding.warn("in compatibility mode the result is not the digest that other programs compute");
        }
        Schema output = binding.input();
        output.add({.name = required(options.result_field, "the result field"), .type = type_});
        binding.set_output(std::move(output));
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override {
        std::vector<Column> texts;
        texts.reserve(indexes_.size());
        for (std::size_t i = 0; i < indexes_.size(); ++i) {
            texts.push_back(spellers_[i](batch[indexes_[i]]));
        }
        Checksum checksum(options_.kind);
        ColumnBuilder results(type_, batch.rows());
        std::string buffer;
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            buffer.clear();
            for (const Column& column : texts) {
                if (&column != texts.data()) {
                    buffer += options_.separator;
                }
                buffer += column.is_null(row) ? options_.null_text() : column.texts()[row];
            }
            checksum.add(buffer);
            type_ == Type::Integer ? results.append(checksum.finish_number())
                                   : results.append(spelled(checksum.finish_digest(), buffer));
        }
        Batch output = batch;
        output.add(results.finish());
        return output;
    }

private:
    std::string_view spelled(std::string_view digest, std::string& buffer) const {
        buffer.clear();
        if (options_.spelling == Spelling::Binary) {
            return digest;
        }
        if (options_.spelling == Spelling::Hexadecimal && options_.old_hexadecimal) {
            append_old_hexadecimal(buffer, digest);
            return buffer;
        }
        for (const unsigned char byte : digest) {
            if (options_.spelling == Spelling::Hexadecimal) {
                append_hexadecimal(buffer, byte, "0123456789abcdef");
            } else {
                iso::append_integer(buffer.append(buffer.empty() ? 0 : 1, '-'), byte);
            }
        }
        return buffer;
    }

    const Options& options_;
    std::vector<std::size_t> indexes_;
    Type type_;
    std::vector<Speller> spellers_;
};

} // namespace

StepType check_sum_type() {
    return step_type<CheckSum, Options>({
        .id = "CheckSum",
        .title = "Add a checksum",
        .summary = "Adds a checksum or digest of some of a row's fields.",
        .notes = "By default, values count as the UTF-8 of Java's own spelling: `2.0`, `true`, and a Date like "
                 "`Wed Apr 23 12:34:56 UTC 2008` in the run's zone. A Binary counts as its bytes.",
        .error_code = "CheckSum001",
    });
}

} // namespace lather
