#include "steps/control/validation.hpp"

#include "engine/base/text.hpp"
#include "engine/value/regex.hpp"
#include "engine/value/strings.hpp"
#include "steps/common/required.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {

void ValidationOptions::describe(Spec& spec) {
    spec.field("name", field, "The field to check.");
    spec.flag("null_allowed", null_allowed, "Whether it may be null (KVD001).");
    spec.flag("only_null_allowed", only_null, "It must be null (KVD015).");
    describe_field(spec, constants,
                   {.name = "",
                    .type = "data_type",
                    .mask = "conversion_mask",
                    .length = "",
                    .precision = "",
                    .decimal = "decimal_symbol",
                    .group = "grouping_symbol",
                    .currency = "",
                    .trim = ""});
    spec.flag("data_type_verified", verifies_type, "The field must have that type (KVD004).");
    spec.integer("min_length", shortest, "The fewest characters (KVD003).");
    spec.integer("max_length", longest, "The most characters (KVD002).");
    spec.expanded("min_value", minimum, "The least value (KVD005).");
    spec.expanded("max_value", maximum, "The greatest value (KVD006).");
    spec.texts("allowed_value/value", ".", allowed, "The only values that it may have (KVD007).", Spec::Kind::Expanded);
    spec.flag("is_sourcing_values", reads_allowed, "Reads the allowed values from a step instead.");
    // Spoon keeps the name when the flag is turned off, and that step's rows are then ordinary input.
    spec.text("sourcing_step", source_step, "That step.", reads_allowed ? Spec::Kind::SourceStep : Spec::Kind::Text);
    spec.text("sourcing_field", source_field, "Its field that holds them.");
    spec.flag("only_numeric_allowed", only_digits, "It must be a number, or hold only the digits 0 to 9 (KVD008).");
    spec.expanded("start_string", start, "What it must start with (KVD009).");
    spec.expanded("end_string", end, "What it must end with (KVD010).");
    spec.expanded("start_string_not_allowed", forbidden_start, "What it must not start with (KVD011).");
    spec.expanded("end_string_not_allowed", forbidden_end, "What it must not end with (KVD012).");
    spec.expanded("regular_expression", pattern, "A Java regular expression that all of it must match (KVD013).");
    spec.expanded("regular_expression_not_allowed", forbidden_pattern, "One that it must not match (KVD014).");
    spec.expanded("error_code", error_code, "A code to give in place of those above.");
    spec.expanded("error_description", error_description, "A description to give in place of Lather's.");
}

Validation::Validation(const ValidationOptions& options, Binding& binding)
    : options_(options), environment_(binding), text_(binding.input(), options.field, binding.conventions()),
      field_(binding.input()[text_.index()]), constants_(options.constants), reservation_(binding.memory()) {
    constants_.name = options.field;
    constants_.type = constants_.type == Type::None ? Type::String : constants_.type;

    add_null_and_type_rules();
    add_text_rule(options.shortest >= 0, "KVD003",
                  fmt::format("is shorter than the least length, {}", options.shortest),
                  [&options](std::string_view text) { return std::cmp_less(utf16_length(text), options.shortest); });
    add_text_rule(options.longest >= 0, "KVD002",
                  fmt::format("is longer than the greatest length, {}", options.longest),
                  [&options](std::string_view text) { return std::cmp_greater(utf16_length(text), options.longest); });
    add_bound(options.minimum, Relation::Less, "KVD005", "is below the minimum");
    add_bound(options.maximum, Relation::Greater, "KVD006", "is above the maximum");
    if (options.reads_allowed || !options.allowed.empty()) {
        add_list_rule(binding);
    }
    add_text_rules();
    add_pattern_rule(options.pattern, true, "KVD013");
    add_pattern_rule(options.forbidden_pattern, false, "KVD014");
}

void Validation::add_null_and_type_rules() {
    const auto where_null_is = [](bool null) {
        return [null](const Column& values) {
            Flags broken(values.size(), !null);
            std::ranges::transform(values.null_flags(), broken.begin(),
                                   [null](Flag flag) { return (flag != 0) == null; });
            return broken;
        };
    };
    if (!options_.null_allowed) {
        rules_.push_back({"KVD001", "is not allowed", true, false, where_null_is(true)});
    }
    if (options_.only_null) {
        rules_.push_back({"KVD015", "is not null", false, false, where_null_is(false)});
    }
    if (options_.verifies_type && options_.constants.type != Type::None && constants_.type != field_.type) {
        rules_.push_back({"KVD004",
                          fmt::format("has the type {}, not {}", type_name(field_.type), type_name(constants_.type)),
                          true, false, [](const Column& values) { return Flags(values.size(), 1); }});
    }
}

void Validation::add_bound(const std::string& text, Relation broken, std::string_view code,
                           std::string_view complaint) {
    if (text.empty()) {
        return;
    }
    const Comparison comparison(field_, broken, constants_, environment_.conventions());
    const Column bound = comparison.constant(parse_constant(text, constants_, environment_.conventions()));
    rules_.push_back({code, fmt::format("{} {}", complaint, text), false, false,
                      [comparison, bound](const Column& values) { return comparison.against(values, bound); }});
}

void Validation::add_list_rule(Binding& binding) {
    const Conventions& conventions = binding.conventions();
    Field listed = constants_;
    if (options_.reads_allowed) {
        source_ = binding.input_from(options_.source_step);
        listed =
            source_
                ->schema[source_->schema.index_of(required(options_.source_field, "the field of the allowed values"))];
    }
    const Field compared = meeting_field(field_, listed);
    to_listed_type_.emplace(listed, compared.type, conventions);
    allowed_.emplace(compared, conventions);
    if (!source_) {
        ColumnBuilder texts(Type::String);
        for (const std::string_view text : options_.allowed) {
            texts.append(text);
        }
        allowed_->insert((*to_listed_type_)(Converter::parser(listed, conventions)(texts.finish())));
    }
    rules_.push_back({"KVD007", "is not among the allowed values", false, false,
                      [this, convert = Converter(field_, compared.type, conventions)](const Column& values) {
                          Flags broken(values.size());
                          std::ranges::transform(allowed_->find(convert(values)), broken.begin(),
                                                 [](RowIndex found) { return found == no_row; });
                          return broken;
                      }});
}

void Validation::allow(const Batch& source_rows) {
    allowed_->insert((*to_listed_type_)(source_rows[source_->schema.index_of(options_.source_field)]));
    if (!reservation_.try_resize(allowed_->bytes())) {
        throw Error("the allowed values of " + in_quotes(options_.field) + " do not fit in memory; raise --memory");
    }
}

template <class Breaks>
void Validation::add_text_rule(bool wanted, std::string_view code, std::string complaint, Breaks breaks) {
    if (wanted) {
        rules_.push_back({code, std::move(complaint), false, true, [breaks](const Column& texts) {
                              Flags broken(texts.size());
                              std::ranges::transform(texts.texts(), broken.begin(), breaks);
                              return broken;
                          }});
    }
}

void Validation::add_text_rules() {
    using Text = std::string_view;
    const ValidationOptions& given = options_;
    add_text_rule(given.only_digits && !is_numeric(field_.type), "KVD008", "holds more than digits", [](Text text) {
        return std::ranges::any_of(text, [](char each) { return each < '0' || each > '9'; });
    });
    add_text_rule(!given.start.empty(), "KVD009", "does not start with " + in_quotes(given.start),
                  [&given](Text text) { return !text.starts_with(given.start); });
    add_text_rule(!given.end.empty(), "KVD010", "does not end with " + in_quotes(given.end),
                  [&given](Text text) { return !text.ends_with(given.end); });
    add_text_rule(!given.forbidden_start.empty(), "KVD011", "starts with " + in_quotes(given.forbidden_start),
                  [&given](Text text) { return text.starts_with(given.forbidden_start); });
    add_text_rule(!given.forbidden_end.empty(), "KVD012", "ends with " + in_quotes(given.forbidden_end),
                  [&given](Text text) { return text.ends_with(given.forbidden_end); });
}

void Validation::add_pattern_rule(const std::string& pattern, bool must_match, std::string_view code) {
    const auto matcher = std::make_shared<Matcher>(Regex(pattern), &environment_.cancellation());
    add_text_rule(!pattern.empty(), code, (must_match ? "does not match " : "matches ") + in_quotes(pattern),
                  [matcher, must_match](std::string_view text) { return matcher->matches(text) != must_match; });
}

void Validation::check(const Batch& batch, Faults& faults) const {
    const Column values = environment_.nulls_of(batch[text_.index()]);
    std::optional<Column> spelled;
    const auto texts = [&]() -> const Column& { return spelled ? *spelled : spelled.emplace(text_(batch)); };
    for (const Rule& rule : rules_) {
        for (const RowIndex row : rows_where(rule.find_broken(rule.reads_text ? texts() : values))) {
            if (values.is_null(row) && !rule.applies_to_null) {
                continue;
            }
            std::string message = options_.error_description;
            if (message.empty()) {
                message = (values.is_null(row) ? "null" : in_quotes(texts().texts()[row])) + " " + rule.complaint;
            }
            faults.push_back({row, options_.field, std::move(message),
                              options_.error_code.empty() ? std::string(rule.code) : options_.error_code});
        }
    }
}

} // namespace lather
