#include "engine/data/map_text.hpp"
#include "engine/step/step.hpp"
#include "engine/value/regex.hpp"
#include "steps/common/text_field.hpp"

namespace lather {
namespace {

struct Rule {
    std::string field;
    std::string new_field;
    bool is_regex = false;
    std::string search;
    std::string replacement;
    bool removes = false;
    std::string replacement_field;
    bool whole_word = false;
    bool case_sensitive = false;
    bool unicode = false;

    void describe(Spec& spec) {
        spec.field("in_stream_name", field, "The String field to search.");
        spec.expanded("out_stream_name", new_field, "A new field for the result. With none, the field is changed.");
        spec.flag("use_regex", is_regex, "Whether the search is a Java regular expression.");
        spec.expanded("replace_string", search, "What to look for.");
        spec.expanded("replace_by_string", replacement, "What to put in its place. `$1` is a group, and `\\` quotes.");
        spec.flag("set_empty_string", removes, "Takes out what is found, whatever replacement is given.");
        spec.field("replace_field_by_string", replacement_field, "A field that holds the replacement.");
        spec.flag("whole_word", whole_word, "Finds only whole words.");
        spec.flag("case_sensitive", case_sensitive, "Whether letter case counts.");
        spec.flag("is_unicode", unicode, "Lets `\\w`, `\\d`, `\\s` and ignoring case reach beyond ASCII.");
    }

    Regex regex() const {
        const std::string pattern = is_regex ? search : Regex::quoted(search);
        return Regex(whole_word ? "\\b" + pattern + "\\b" : pattern,
                     {.ignore_case = !case_sensitive, .unicode_classes = unicode});
    }

    Replacement fixed_replacement(const Regex& regex) const {
        try {
            return Replacement(removes || !replacement_field.empty() ? "" : replacement, &regex);
        } catch (const ValueError&) {
            if (is_regex) {
                throw;
            }
            // Such as "$" or "\", on which Kettle fails: with no regular expression, it can only mean itself.
            return Replacement(replacement);
        }
    }
};

struct Options {
    std::vector<Rule> rules;

    void describe(Spec& spec) { spec.list("fields/field", rules, "The replacements, in order."); }
};

class Replacer {
public:
    Replacer(const Rule& rule, const Binding& binding, Schema& output)
        : rule_(rule), source_(TextField::string(binding, rule.field)),
          result_(source_.result_index(output, rule.new_field)), regex_(rule.regex()),
          replacement_(rule.fixed_replacement(regex_)), cancellation_(binding.cancellation()) {
        if (!rule.replacement_field.empty() && !rule.removes) {
            replacements_.emplace(binding.input(), rule.replacement_field, binding.conventions());
        }
        output[result_].format.encoding = output[source_.index()].format.encoding;
    }

    void apply(Batch& batch, Faults& faults) const {
        const Column texts = source_(batch);
        Matcher matcher(regex_, &cancellation_);
        batch.set(result_, replacements_ ? replace_by_row(texts, (*replacements_)(batch), matcher, faults)
                                         : map_text(texts, [&](std::string_view text, std::string& buffer) {
                                               return matcher.replace_all(text, replacement_, buffer);
                                           }));
    }

private:
    Column replace_by_row(const Column& texts, const Column& replacements, Matcher& matcher, Faults& faults) const {
        std::string buffer;
        Replacement replacement("");
        return compute_column(rule_.replacement_field, Type::String, texts.size(), faults,
                              [&](ColumnBuilder& results, std::size_t row) {
                                  const std::string_view text = texts.texts()[row];
                                  if (texts.is_null(row) || (replacements.is_null(row) && matcher.matches(text))) {
                                      results.append_null();
                                  } else if (replacements.is_null(row) || !matcher.find(text)) {
                                      results.append(text);
                                  } else {
                                      replacement.assign(replacements.texts()[row], rule_.is_regex ? &regex_ : nullptr);
                                      results.append(matcher.replace_all(text, replacement, buffer));
                                  }
                              });
    }

    const Rule& rule_;
    TextField source_;
    std::size_t result_;
    Regex regex_;
    Replacement replacement_;
    std::optional<TextField> replacements_;
    const Cancellation& cancellation_;
};

class ReplaceString final : public MapStep {
public:
    ReplaceString(const Options& options, Binding& binding) {
        Schema output = binding.input();
        replacers_.reserve(options.rules.size());
        for (const Rule& rule : options.rules) {
            replacers_.emplace_back(rule, binding, output);
        }
        binding.set_output(std::move(output));
    }

    Batch map(const Batch& batch, Faults& faults) const override {
        Batch output = batch;
        for (const Replacer& replacer : replacers_) {
            replacer.apply(output, faults);
        }
        return output;
    }

private:
    std::vector<Replacer> replacers_;
};

} // namespace

StepType replace_string_type() {
    return step_type<ReplaceString, Options>({
        .id = "ReplaceString",
        .title = "Replace in string",
        .summary = "Replaces every occurrence of a text or a regular expression.",
        .notes =
            "A field that one line changes is what the next line reads. Without a regular expression, a replacement "
            "from a field is plain text, in which `$` and `\\` mean nothing. Where that field is null, a text that "
            "matches as a whole becomes null, and any other stays as it is.",
        .error_code = "ReplaceString001",
    });
}

} // namespace lather
