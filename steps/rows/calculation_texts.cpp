#include "engine/base/variables.hpp"
#include "engine/data/map_text.hpp"
#include "engine/data/map_values.hpp"
#include "engine/function/texts.hpp"
#include "engine/value/escaping.hpp"
#include "engine/value/phonetic.hpp"
#include "engine/value/similarity.hpp"
#include "engine/value/strings.hpp"
#include "steps/rows/calculation.hpp"

namespace lather {
namespace {

using enum Operands::Position;
using Text = std::string_view;

auto by_rule(TextRule rule) {
    return [rule](const Operands& operands) {
        const auto function = [rule](const Column& texts, Faults& /*faults*/) { return map_text(texts, rule); };
        return applied(Type::String, function, operands.java_text(A));
    };
}

/// For a rule that may refuse a text.
auto by_code(TextRule rule) {
    return [rule](const Operands& operands) {
        const auto function = [rule](const Column& texts, Faults& faults) {
            std::string buffer;
            return map_values<Text>(
                Type::String, faults, [&](Text text) { return rule(text, buffer); }, texts);
        };
        return applied(Type::String, function, operands.java_text(A));
    };
}

template <class Score> auto comparing(Score (*measure)(Text, Text)) {
    return [measure](const Operands& operands) {
        constexpr Type type = std::is_same_v<Score, double> ? Type::Number : Type::Integer;
        const auto function = [measure](const Column& left, const Column& right, Faults& faults) {
            return map_values<Text, Text>(type, faults, measure, left, right);
        };
        return applied(type, function, operands.java_text(A), operands.java_text(B));
    };
}

auto hex(Column (*convert)(const Column&, HexUnit, Faults&), HexUnit unit) {
    return [=](const Operands& operands) {
        const auto function = [=](const Column& texts, Faults& faults) { return convert(texts, unit, faults); };
        return applied(Type::String, function, operands.as(A, Type::String));
    };
}

Term length(const Operands& operands) {
    const auto function = [](const Column& texts, Faults& /*faults*/) { return text_lengths(texts); };
    return applied(Type::Integer, function, operands.java_text(A));
}

Term with_variables(const Operands& operands) {
    const auto function = [variables = operands.environment.variables()](const Column& texts, Faults& faults) {
        return map_values<Text>(
            Type::String, faults, [&](Text text) { return variables.expand(text); }, texts);
    };
    return applied(Type::String, function, operands.java_text(A));
}

} // namespace

std::vector<CalculationKind> text_calculations() {
    using enum Type;
    return {
        {"STRING_LEN", Integer, length},
        {"UPPER_CASE", String, by_rule(upper_case)},
        {"LOWER_CASE", String, by_rule(lower_case)},
        {"INIT_CAP", String, by_rule(init_cap)},
        {"GET_ONLY_DIGITS", String, by_rule(only_digits)},
        {"REMOVE_DIGITS", String, by_rule(without_digits)},
        {"REMOVE_CR", String, by_rule(without_cr)},
        {"REMOVE_LF", String, by_rule(without_lf)},
        {"REMOVE_CRLF", String, by_rule(without_cr_and_lf)},
        {"REMOVE_TAB", String, by_rule(without_tabs)},
        {"MASK_XML", String, by_rule(escaped_xml)},
        {"UNESCAPE_XML", String, by_rule(unescaped_xml)},
        {"USE_CDATA", String, by_rule(in_cdata)},
        {"ESCAPE_HTML", String, by_rule(escaped_html)},
        {"UNESCAPE_HTML", String, by_rule(unescaped_html)},
        {"ESCAPE_SQL", String, by_rule(escaped_sql)},
        {"SUBSTITUTE_VARIABLE", String, with_variables},
        {"BYTE_TO_HEX_ENCODE", String, hex(hex_encoded, HexUnit::Byte)},
        {"HEX_TO_BYTE_DECODE", String, hex(hex_decoded, HexUnit::Byte)},
        {"CHAR_TO_HEX_ENCODE", String, hex(hex_encoded, HexUnit::Char)},
        {"HEX_TO_CHAR_DECODE", String, hex(hex_decoded, HexUnit::Char)},
        {"SOUNDEX", String, by_code(soundex)},
        {"REFINED_SOUNDEX", String, by_code(refined_soundex)},
        {"METAPHONE", String, by_code(metaphone)},
        {"DOUBLE_METAPHONE", String, by_code(double_metaphone)},
        {"LEVENSHTEIN_DISTANCE", Integer, comparing(levenshtein_distance)},
        {"DAMERAU_LEVENSHTEIN", Integer, comparing(damerau_distance)},
        {"NEEDLEMAN_WUNSH", Integer, comparing(needleman_wunsch_score)},
        {"JARO", Number, comparing(jaro_similarity)},
        {"JARO_WINKLER", Number, comparing(jaro_winkler_similarity)},
    };
}

} // namespace lather
