#include "engine/base/variables.hpp"
#include "engine/data/map_text.hpp"
#include "engine/step/step.hpp"
#include "engine/value/regex.hpp"
#include "engine/value/strings.hpp"
#include "steps/common/required.hpp"
#include "steps/common/text_field.hpp"
#include "steps/text/piece.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

struct Options {
    std::string pattern;
    std::string field;
    std::string result_field;
    bool uses_variables = false;
    bool captures = false;
    bool replaces_fields = false;
    bool canonical = false;
    RegexFlags flags;
    std::vector<PieceOptions> groups;

    void describe(Spec& spec) {
        spec.text("script", pattern, "A Java regular expression, which must match the whole value.");
        spec.field("matcher", field, "The field to test.");
        spec.expanded("resultfieldname", result_field, "A Boolean field for whether it matches.");
        spec.flag("usevar", uses_variables, "Replaces variables in the expression.");
        spec.flag("allowcapturegroups", captures, "Fills a field from each group.");
        spec.flag("replacefields", replaces_fields, "Results replace the incoming fields of their names.");
        spec.flag("canoneq", canonical, "A letter matches whether its accent is a part of it or follows it.");
        spec.flag("caseinsensitive", flags.ignore_case, "Ignores the case of ASCII letters.");
        spec.flag("unicode", flags.unicode_case, "Ignoring case holds for all letters.");
        spec.flag("comment", flags.comments, "Skips blanks and `#` comments in the expression.");
        spec.flag("dotall", flags.dot_all, "`.` matches line ends too.");
        spec.flag("multiline", flags.multiline, "`^` and `$` match at each line.");
        spec.flag("unix", flags.unix_lines, "Only LF ends a line.");
        spec.list("fields/field", groups, "One field for each group, in order. One with no name is skipped.");
    }

    Regex regex(const Variables& variables) const {
        const std::string text = uses_variables ? variables.expand(pattern) : pattern;
        std::string buffer;
        return Regex(canonical ? composed(text, buffer) : text, flags);
    }
};

class RegexEval final : public MapStep {
public:
    RegexEval(const Options& options, Binding& binding)
        : options_(options), environment_(binding),
          source_(binding.input(), required(options.field, "the field to test"), binding.conventions()),
          regex_(options.regex(binding.variables())) {
        Schema output = binding.input();
        const auto place = [&](const Field& field) {
            const std::optional<std::size_t> old = options.replaces_fields ? output.find(field.name) : std::nullopt;
            if (old) {
                output[*old] = field;
            }
            return old ? *old : output.add(field);
        };
        if (!options.captures || !options.result_field.empty()) {
            result_ = place({.name = required(options.result_field, "the result field"), .type = Type::Boolean});
        }
        if (options.captures && options.groups.size() != regex_.group_count()) {
            throw Error(fmt::format("the regular expression has {} groups, but {} fields are given for them",
                                    regex_.group_count(), options.groups.size()));
        }
        for (std::size_t group = 1; options.captures && group <= options.groups.size(); ++group) {
            const PieceParser parser(options.groups[group - 1], binding.conventions());
            if (!parser.field().name.empty()) {
                Capture& capture = captures_.emplace_back(Capture{group, parser, place(parser.field())});
                if (capture.result < binding.input().size()) {
                    capture.old_value.emplace(binding.input(), parser.field().name, binding.conventions());
                }
            }
        }
        binding.set_output(std::move(output));
    }

    Batch map(const Batch& batch, Faults& faults) const override {
        const Column texts =
            environment_.nulls_of(options_.canonical ? map_text(source_(batch), composed) : source_(batch));
        std::vector<ColumnBuilder> pieces;
        std::vector<Column> old_values;
        for (const Capture& capture : captures_) {
            old_values.push_back(capture.old_value ? (*capture.old_value)(batch) : Column());
            pieces.emplace_back(Type::String, batch.rows()).keep_alive(texts);
            pieces.back().keep_alive(old_values.back());
        }

        Matcher matcher(regex_, &environment_.cancellation());
        std::vector<Flag> matches(batch.rows());
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            matches[row] = !texts.is_null(row) && matcher.matches(texts.texts()[row]);
            for (std::size_t i = 0; i < captures_.size(); ++i) {
                const Capture& capture = captures_[i];
                std::optional<std::string_view> piece = matches[row] != 0 ? matcher.group(capture.group) : std::nullopt;
                if (!piece && capture.old_value && !old_values[i].is_null(row)) {
                    piece = old_values[i].texts()[row];
                }
                !piece&& texts.is_null(row) ? pieces[i].append_null() : capture.parser.append(pieces[i], piece);
            }
        }

        Batch output = batch;
        if (result_) {
            output.set(*result_, Column(Type::Boolean, std::move(matches)));
        }
        for (std::size_t i = 0; i < captures_.size(); ++i) {
            output.set(captures_[i].result, captures_[i].parser.parse(pieces[i].finish(), faults));
        }
        return output;
    }

private:
    struct Capture {
        std::size_t group;
        PieceParser parser;
        std::size_t result;
        std::optional<TextField> old_value; ///< of the field that it replaces
    };

    const Options& options_;
    const Environment& environment_;
    TextField source_;
    Regex regex_;
    std::optional<std::size_t> result_;
    std::vector<Capture> captures_;
};

} // namespace

StepType regex_eval_type() {
    return step_type<RegexEval, Options>({
        .id = "RegexEval",
        .title = "Regex evaluation",
        .summary = "Tests a field against a regular expression, and turns its groups into fields.",
        .notes = "Null matches nothing. Where a group takes no part, a new field is null and a replaced one keeps its "
                 "value. With `canoneq`, groups come in Unicode's composed form. An expression that backtracks without "
                 "end stops the run after about a second, naming the value.",
        .error_code = "REGEX001",
    });
}

} // namespace lather
