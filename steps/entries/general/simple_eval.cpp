#include "engine/base/variables.hpp"
#include "engine/data/converter.hpp"
#include "engine/step/entry.hpp"
#include "engine/value/regex.hpp"
#include "steps/entries/threshold.hpp"

namespace lather {
namespace {

enum class TextTest { Equal, Different, Has, HasNot, Starts, StartsNot, Ends, EndsNot, Matches, InList, NotInList };

bool passes(std::string_view text, TextTest test, const Threshold& other) {
    using enum TextTest;
    switch (test) {
    case Equal:
    case Different:
        return (text == other.value) == (test == Equal);
    case Has:
    case HasNot:
        return (text.find(other.value) != std::string_view::npos) == (test == Has);
    case Starts:
    case StartsNot:
        return text.starts_with(other.value) == (test == Starts);
    case Ends:
    case EndsNot:
        return text.ends_with(other.value) == (test == Ends);
    case Matches:
        return Regex(other.value).matches(text);
    default:
        return (std::ranges::count(other.listed_values(), text) > 0) == (test == InList);
    }
}

struct SimpleEval {
    bool of_variable = false;
    std::string field;
    std::string variable;
    bool asks_if_set = false;
    Type type = Type::String;
    std::string mask;
    TextTest text_test = TextTest::Equal;
    Threshold threshold;
    bool wanted_flag = true;

    void describe(Spec& spec) {
        using enum TextTest;
        spec.choice("valuetype", of_variable, {{"field", false}, {"variable", true}}, "What is tested.");
        spec.expanded("fieldname", field, "The field of the first result row.");
        spec.text("variablename", variable, "The variable's name, or a text with variables in it.");
        spec.flag("successwhenvarset", asks_if_set, "Tests only whether the variable is set.");
        spec.choice(
            "fieldtype", type,
            {{"string", Type::String}, {"number", Type::Number}, {"datetime", Type::Date}, {"boolean", Type::Boolean}},
            "What the values are read as.");
        spec.expanded("mask", mask, "The mask of the dates. Empty is M/d/yy h:mm a.");
        spec.choice("successcondition", text_test,
                    {{"equal", Equal},
                     {"different", Different},
                     {"contains", Has},
                     {"notcontains", HasNot},
                     {"startswith", Starts},
                     {"notstatwith", StartsNot},
                     {"endswith", Ends},
                     {"notendwith", EndsNot},
                     {"regexp", Matches},
                     {"inlist", InList},
                     {"notinlist", NotInList}},
                    "How a string is compared.");
        threshold.describe(spec);
        spec.choice("successbooleancondition", wanted_flag, {{"true", true}, {"false", false}},
                    "What a boolean must be.");
    }

    bool execute(EntryContext& context, Result& result) const {
        if (!of_variable) {
            return test(first_value(result, context.conventions()), context.conventions());
        }
        if (trimmed(variable).empty()) {
            throw Error("no variable is named");
        }
        const bool is_bare = variable.find_first_of("$%") == std::string::npos;
        const std::string written = is_bare ? "${" + variable + "}" : variable;
        const std::string value = context.variables().expand(written);
        const bool is_set = value != written;
        if (asks_if_set) {
            return is_set;
        }
        // This is how jobs ask whether a variable has a value.
        const bool asks_if_empty = type == Type::String && text_test == TextTest::Equal && threshold.value.empty();
        return (asks_if_empty && !is_set) || test(value, context.conventions());
    }

    std::string first_value(const Result& result, const Conventions& conventions) const {
        std::string text;
        const bool has_none = result.rows.all_of([&](const Schema& schema, const Batch& batch) {
            const std::size_t index = schema.index_of(field);
            Field spelled = schema[index];
            if (type == Type::Number && is_numeric(spelled.type)) {
                // Its own mask may group or round it.
                spelled = {spelled.name, spelled.type, -1, -1, {.mask = "0.####################", .decimal = "."}};
            }
            text = row_strings(Schema({spelled}), Batch({batch.slice(0, 1)[index]}, 1), conventions).front();
            return false;
        });
        return has_none ? throw Error("there is no result row to test") : text;
    }

    bool test(const std::string& text, const Conventions& conventions) const {
        if (type == Type::String) {
            return passes(text, text_test, threshold);
        }
        if (type == Type::Number) {
            return threshold.is_met_by(read_plain_number(text), read_plain_number);
        }
        Field read_as{of_variable ? variable : field, type};
        read_as.format.mask = type != Type::Date ? "" : mask.empty() ? "M/d/yy h:mm a" : mask;
        const auto read = [&](std::string_view spelled) {
            const Value value = parse_constant(trimmed(spelled), read_as, conventions);
            return is_null(value) ? throw Error("an empty text is no " + std::string(type_name(type))) : value;
        };
        if (type == Type::Boolean) {
            return std::get<bool>(read(text)) == wanted_flag;
        }
        const auto read_date = [&](std::string_view spelled) { return std::get<Instant>(read(spelled)); };
        return threshold.is_met_by(read_date(text), read_date);
    }
};

} // namespace

EntryType simple_eval_entry() {
    return entry_type<SimpleEval>({
        .id = "SIMPLE_EVAL",
        .title = "Simple evaluation",
        .summary = "Succeeds if a variable, or a field of the first result row, meets a condition.",
        .notes = "A value that cannot be read as the type is an error. An unset variable is the text `${NAME}`, "
                 "except that it equals the empty text. A regular expression must match the whole value.",
    });
}

} // namespace lather
