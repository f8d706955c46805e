#include "engine/data/map_text.hpp"
#include "engine/step/step.hpp"
#include "engine/value/escaping.hpp"
#include "engine/value/strings.hpp"
#include "engine/value/trim.hpp"
#include "steps/common/text_field.hpp"

#include <algorithm>
#include <functional>

namespace lather {
namespace {

struct NamedRule {
    std::string_view spelling;
    TextRule rule;
};

/// An option that chooses a rule, or "none".
void describe_rule(Spec& spec, std::string_view path, TextRule& rule, std::initializer_list<NamedRule> rules,
                   std::string_view help) {
    const auto number_of = [&](TextRule wanted) {
        return static_cast<int>(std::ranges::find(rules, wanted, &NamedRule::rule) - rules.begin());
    };
    std::vector<Spec::Choice<int>> choices = {{"none", number_of(nullptr)}};
    for (const NamedRule& each : rules) {
        choices.push_back({each.spelling, number_of(each.rule)});
    }
    int chosen = number_of(rule);
    spec.choice<int>(path, chosen, choices, help);
    rule = chosen == number_of(nullptr) ? nullptr : rules.begin()[chosen].rule;
}

enum class Padding { None, Left, Right };

struct Operation {
    std::string field;
    std::string new_field;
    Trim trim = Trim::None;
    TextRule letter_case = nullptr;
    Padding padding = Padding::None;
    std::string filler;
    int padded_length = 0;
    bool capitalise = false;
    TextRule escape = nullptr;
    TextRule digits = nullptr;
    TextRule special = nullptr;

    // Some versions of Spoon save a choice as its dialog words it, in its own language.
    void describe(Spec& spec) {
        spec.field("in_stream_name", field, "The String field to work on.");
        spec.expanded("out_stream_name", new_field, "A new field for the result. With none, the field is changed.");
        spec.trim("trim_type", trim);
        describe_rule(
            spec, "lower_upper", letter_case,
            {{"lower", lower_case}, {"upper", upper_case}, {"minuscolo", lower_case}, {"maiuscolo", upper_case}},
            "The case of all letters.");
        spec.choice("padding_type", padding,
                    {{"none", Padding::None}, {"left", Padding::Left}, {"right", Padding::Right}},
                    "The side to fill up.");
        spec.expanded("pad_char", filler, "The text to fill up with.");
        spec.integer("pad_len", padded_length, "The length to fill up to.");
        spec.flag("init_cap", capitalise, "Gives each word a capital, and lower case after it.");
        describe_rule(spec, "mask_xml", escape,
                      {{"escapexml", escaped_xml},
                       {"cdata", in_cdata},
                       {"unescapexml", unescaped_xml},
                       {"escapesql", escaped_sql},
                       {"escapehtml", escaped_html},
                       {"unescapehtml", unescaped_html},
                       {"Escape XML", escaped_xml},
                       {"Use CDATA", in_cdata},
                       {"Unescape XML", unescaped_xml},
                       {"Escape SQL", escaped_sql},
                       {"Escape HTML", escaped_html},
                       {"Unescape HTML", unescaped_html}},
                      "Escapes the text for a language, or undoes that.");
        describe_rule(spec, "digits", digits,
                      {{"digits_only", only_digits},
                       {"remove_digits", without_digits},
                       {"only", only_digits},
                       {"remove", without_digits}},
                      "Keeps only the digits, or all but them.");
        describe_rule(spec, "remove_special_characters", special,
                      {{"cr", without_cr},
                       {"lf", without_lf},
                       {"crlf", without_cr_and_lf},
                       {"tab", without_tabs},
                       {"espace", without_spaces},
                       {"carriage return (CR)", without_cr},
                       {"line feed (LF)", without_lf},
                       {"carriage return & line feed", without_cr_and_lf},
                       {"horizontal tab", without_tabs},
                       {"space", without_spaces}},
                      "The characters to take out.");
    }
};

struct Options {
    std::vector<Operation> operations;

    void describe(Spec& spec) { spec.list("fields/field", operations, "What to do with each field."); }
};

/// One Operation, as the passes over a column that it needs.
class Passes {
public:
    explicit Passes(const Operation& operation) {
        constexpr int longest_padding = 100'000;
        if (operation.trim != Trim::None) {
            add([ends = operation.trim](std::string_view text, std::string& /*buffer*/) { return trim(text, ends); });
        }
        add_if_set(operation.letter_case);
        if (operation.padding != Padding::None && operation.padded_length > 0) {
            if (operation.padded_length > longest_padding) {
                throw Error("a field can be padded to 100,000 characters at most");
            }
            add([pad = operation.padding == Padding::Left ? padded_left : padded_right,
                 &operation](std::string_view text, std::string& buffer) {
                return pad(text, operation.filler, operation.padded_length, buffer);
            });
        }
        add_if_set(operation.capitalise ? init_cap : nullptr);
        add_if_set(operation.escape);
        add_if_set(operation.digits);
        add_if_set(operation.special);
    }

    Column operator()(Column texts) const {
        for (const auto& pass : passes_) {
            texts = pass(texts);
        }
        return texts;
    }

private:
    template <class Rule> void add(Rule rule) {
        passes_.emplace_back([rule](const Column& texts) {
            return map_text(texts, [&](std::string_view text, std::string& buffer) {
                return text.empty() ? text : rule(text, buffer);
            });
        });
    }

    void add_if_set(TextRule rule) {
        if (rule) {
            add(rule);
        }
    }

    std::vector<std::function<Column(const Column&)>> passes_;
};

class StringOperations final : public MapStep {
public:
    StringOperations(const Options& options, Binding& binding) {
        constexpr int new_field_length = 100;
        Schema output = binding.input();
        for (const Operation& operation : options.operations) {
            const TextField source = TextField::string(binding, operation.field);
            const std::size_t result = source.result_index(output, operation.new_field, new_field_length);
            if (result == source.index() && operation.padding != Padding::None) {
                output[result].length = std::max(output[result].length, operation.padded_length);
            }
            jobs_.push_back({source, Passes(operation), result});
        }
        binding.set_output(std::move(output));
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override {
        Batch output = batch;
        for (const Job& job : jobs_) {
            output.set(job.result, job.passes(job.source(batch)));
        }
        return output;
    }

private:
    struct Job {
        TextField source;
        Passes passes;
        std::size_t result;
    };

    std::vector<Job> jobs_;
};

} // namespace

StepType string_operations_type() {
    return step_type<StringOperations, Options>({
        .id = "StringOperations",
        .title = "String operations",
        .summary = "Trims, pads, escapes and changes the case of text.",
        .notes = "The operations on a field apply in the order of the options. Each line reads the incoming value, not "
                 "the result of an earlier line. Null and empty text stay as they are, unpadded. Padding reaches "
                 "100,000 characters at most.",
        .error_code = "StringOperations001",
    });
}

} // namespace lather
