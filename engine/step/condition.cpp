#include "engine/step/condition.hpp"

#include "engine/base/text.hpp"
#include "engine/data/compare.hpp"
#include "engine/data/java_text.hpp"
#include "engine/data/value_table.hpp"
#include "engine/value/regex.hpp"

#include <algorithm>

namespace lather {
namespace {

using Function = ConditionOptions::Function;
using Operator = ConditionOptions::Operator;
using Flags = std::vector<Flag>;
using Open = std::span<const Flag>;
using Test = Condition::Test;

/// The right side of a test: a field of the row, or else a constant.
struct Operand {
    Field field;
    std::optional<std::size_t> index;
    Value constant;
};

Value constant_of(const ConditionOptions& options, const Conventions& conventions) {
    if (options.constant_is_null || options.constant_text.empty()) {
        return {};
    }
    if (options.constant.type == Type::String || options.constant.type == Type::None) {
        return options.constant_text;
    }
    // Spoon saves numbers and Dates in one spelling, whatever mask they are shown in.
    Field saved{.name = options.left, .type = options.constant.type, .format = {.decimal = ".", .trim = Trim::Both}};
    saved.format.mask = saved.type == Type::Date ? compatible_date_mask
                        : is_numeric(saved.type) ? std::string_view()
                                                 : options.constant.format.mask;
    return parse_constant(options.constant_text, saved, conventions);
}

Operand right_side(const ConditionOptions& options, const Schema& schema, const Conventions& conventions) {
    Operand right{options.constant, std::nullopt, constant_of(options, conventions)};
    if (is_null(right.constant) && !options.right.empty()) {
        right.index = schema.index_of(options.right);
        right.field = schema[*right.index];
    } else if (right.field.type == Type::None) {
        if (is_null(right.constant) && !options.constant_is_null) {
            throw Error("the test of " + in_quotes(options.left) + " has no field or value on its right side");
        }
        right.field.type = Type::String;
    }
    return right;
}

void invert(Flags& flags) {
    for (Flag& flag : flags) {
        flag ^= 1;
    }
}

Flags where_null(const Column& column) {
    const std::span<const Flag> nulls = column.null_flags();
    return nulls.empty() ? Flags(column.size()) : Flags(nulls.begin(), nulls.end());
}

/// The column keeps its nulls out of a test's outcome.
Flags except_nulls(Flags flags, const Column& column) {
    std::ranges::transform(column.null_flags(), flags, flags.begin(),
                           [](Flag null, Flag flag) { return flag & (null ^ 1); });
    return flags;
}

Test compare(std::size_t left, const Field& field, Relation relation, const Operand& right,
             const Environment& environment) {
    const Comparison comparison(field, relation, right.field, environment.conventions());
    const Column constant = right.index ? Column() : comparison.constant(right.constant);
    return [=, index = right.index, &environment](const Batch& batch, Open open, Faults& faults) {
        Faults found;
        Flags flags = index ? comparison(batch[left], batch[*index], found) : comparison.against(batch[left], constant);
        std::ranges::copy_if(found, std::back_inserter(faults), [&](const Fault& fault) { return open[fault.row]; });
        // Null sorts first, but is not less than anything.
        const bool below = relation == Relation::Less || relation == Relation::LessOrEqual;
        return below ? except_nulls(std::move(flags), environment.nulls_of(batch[left])) : flags;
    };
}

/// Calls `visit` with each item of "a;b", where "\;" is a semicolon within an item and no backslash is kept.
template <class Visit> void for_each_item(std::string_view list, std::string& item, Visit visit) {
    item.clear();
    for (std::size_t place = 0; place < list.size(); ++place) {
        const bool parts = list[place] == ';' && (place == 0 || list[place - 1] != '\\');
        if (!parts && list[place] != '\\') {
            item += list[place];
        }
        if (parts || place + 1 == list.size()) {
            visit(std::string_view(item));
            item.clear();
        }
    }
}

Regex pattern_of(Function function, std::string_view text) {
    std::string pattern;
    for (const char character : text) {
        const bool like = function == Function::Like;
        pattern += like && character == '%' ? ".*" : std::string(1, like && character == '?' ? '.' : character);
    }
    return Regex(pattern);
}

/// The tests that work on the text of both sides. A null on either side fails them.
class TextTest {
public:
    TextTest(std::size_t left, const Field& field, Function function, const Operand& right,
             const Environment& environment)
        : environment_(&environment), function_(function), left_(left), right_(right.index),
          right_name_(right.field.name), left_text_(field, JavaText::Style::Compatible, environment.conventions()),
          right_text_(right.field, JavaText::Style::Compatible, environment.conventions()) {
        if (right_) {
            return;
        }
        constant_ = right_text_(Column::repeated(right.field.type, right.constant, 1));
        if (function == Function::InList) {
            ColumnBuilder items(Type::String);
            std::string buffer;
            for_each_item(constant_.texts()[0], buffer, [&](std::string_view item) { items.append(item); });
            items_ = std::make_shared<ValueTable>(Field{.type = Type::String}, environment.conventions());
            items_->insert(items.finish());
        } else if (function == Function::Regexp || function == Function::Like) {
            regex_ = pattern_of(function, constant_.texts()[0]);
        }
    }

    Flags operator()(const Batch& batch, Open open, Faults& faults) const {
        const Column left = environment_->nulls_of(left_text_(batch[left_]));
        Flags flags(batch.rows());
        if (items_) {
            std::ranges::transform(items_->find(left), flags.begin(), [](RowIndex item) { return item != no_row; });
            return except_nulls(std::move(flags), left);
        }
        const Column right = right_ ? right_text_(batch[*right_]) : constant_;
        with_predicate([&](auto holds) {
            for (std::size_t row = 0; row < flags.size(); ++row) {
                const std::size_t right_row = right_ ? row : 0;
                try {
                    flags[row] = open[row] && !left.is_null(row) && !right.is_null(right_row) &&
                                 holds(left.texts()[row], right.texts()[right_row]);
                } catch (const ValueError& error) {
                    faults.push_back({row, right_name_, error.what()});
                }
            }
        });
        return flags;
    }

private:
    template <class Work> void with_predicate(Work work) const {
        using Text = std::string_view;
        switch (function_) {
        case Function::Contains:
            return work([](Text text, Text part) { return text.find(part) != Text::npos; });
        case Function::StartsWith:
            return work([](Text text, Text start) { return text.starts_with(start); });
        case Function::EndsWith:
            return work([](Text text, Text end) { return text.ends_with(end); });
        case Function::InList:
            return work([buffer = std::string()](Text text, Text list) mutable {
                bool listed = false;
                for_each_item(list, buffer, [&](Text item) { listed |= item == text; });
                return listed;
            });
        default:
            return work([this, matcher = std::optional<Matcher>(), compiled = Text()](Text text, Text pattern) mutable {
                if (!matcher || (!regex_ && pattern != compiled)) {
                    matcher = Matcher(regex_ ? *regex_ : pattern_of(function_, pattern), &environment_->cancellation());
                    compiled = pattern;
                }
                return matcher->matches(text);
            });
        }
    }

    const Environment* environment_;
    Function function_;
    std::size_t left_;
    std::optional<std::size_t> right_;
    std::string right_name_;
    JavaText left_text_;
    JavaText right_text_;
    Column constant_;
    std::shared_ptr<ValueTable> items_;
    std::optional<Regex> regex_;
};

Test negation(Test test) {
    return [test = std::move(test)](const Batch& batch, Open open, Faults& faults) {
        Flags flags = test(batch, open, faults);
        invert(flags);
        return flags;
    };
}

Test always(bool outcome) {
    return [outcome](const Batch& batch, Open /*open*/, Faults& /*faults*/) { return Flags(batch.rows(), outcome); };
}

Test single_test(const ConditionOptions& options, const Schema& schema, const Environment& environment) {
    if (options.function == Function::True) {
        return always(true);
    }
    const std::size_t left = schema.index_of(options.left);
    if (options.function == Function::IsNull || options.function == Function::IsNotNull) {
        const Test null = [left, &environment](const Batch& batch, Open /*open*/, Faults& /*faults*/) {
            return where_null(environment.nulls_of(batch[left]));
        };
        return options.function == Function::IsNull ? null : negation(null);
    }
    const Operand right = right_side(options, schema, environment.conventions());
    return within("the test of " + in_quotes(options.left), [&]() -> Test {
        if (options.function <= Function::GreaterOrEqual) {
            return compare(left, schema[left], static_cast<Relation>(options.function), right, environment);
        }
        return TextTest(left, schema[left], options.function, right, environment);
    });
}

/// Works `test` into the outcome so far, asking it only about the rows that it can change.
void combine(Flags& outcome, Operator joined_by, const Test& test, const Batch& batch, Open open, Faults& faults) {
    const bool exclusive = joined_by == Operator::Xor;
    const Flag settled = joined_by == Operator::Or || joined_by == Operator::OrNot ? 1 : 0;
    const Flag inverted = joined_by == Operator::AndNot || joined_by == Operator::OrNot ? 1 : 0;
    Flags asked(outcome.size());
    std::ranges::transform(open, outcome, asked.begin(),
                           [=](Flag wanted, Flag so_far) { return wanted & ((so_far ^ settled) | Flag{exclusive}); });
    std::ranges::transform(outcome, test(batch, asked, faults), outcome.begin(), [=](Flag so_far, Flag next) {
        return exclusive ? so_far ^ next : settled != 0 ? so_far | (next ^ inverted) : so_far & (next ^ inverted);
    });
}

Test compile(const ConditionOptions& options, const Schema& schema, const Environment& environment) {
    if (options.empty()) {
        return always(false);
    }
    std::vector<std::pair<Operator, Test>> parts;
    parts.reserve(options.conditions.size());
    for (const ConditionOptions& part : options.conditions) {
        parts.emplace_back(part.joined_by, compile(part, schema, environment));
    }
    Test test = parts.empty() ? single_test(options, schema, environment)
                              : [parts = std::move(parts)](const Batch& batch, Open open, Faults& faults) {
                                    Flags outcome = parts.front().second(batch, open, faults);
                                    for (const auto& [joined_by, part] : std::span(parts).subspan(1)) {
                                        combine(outcome, joined_by, part, batch, open, faults);
                                    }
                                    return outcome;
                                };
    return options.negated ? negation(std::move(test)) : std::move(test);
}

} // namespace

void ConditionOptions::describe(Spec& spec) {
    spec.flag("negated", negated, "Turns the outcome around.");
    spec.choice("operator", joined_by,
                {{"AND", Operator::And},
                 {"OR", Operator::Or},
                 {"AND NOT", Operator::AndNot},
                 {"OR NOT", Operator::OrNot},
                 {"XOR", Operator::Xor},
                 {"-", Operator::And}},
                "How it joins the outcome of the conditions before it. No operator binds more tightly than another.");
    spec.field("leftvalue", left, "The field to test.");
    spec.choice("function", function,
                {{"=", Function::Equal},
                 {"<>", Function::NotEqual},
                 {"<", Function::Less},
                 {"<=", Function::LessOrEqual},
                 {">", Function::Greater},
                 {">=", Function::GreaterOrEqual},
                 {"REGEXP", Function::Regexp},
                 {"IS NULL", Function::IsNull},
                 {"IS NOT NULL", Function::IsNotNull},
                 {"IN LIST", Function::InList},
                 {"CONTAINS", Function::Contains},
                 {"STARTS WITH", Function::StartsWith},
                 {"ENDS WITH", Function::EndsWith},
                 {"LIKE", Function::Like},
                 {"TRUE", Function::True}},
                "The test. A list's items are parted by `;`. In LIKE, `%` is any text and `?` any character.");
    spec.field("rightvalue", right, "The field on the right side, where there is no constant.");
    spec.type("value/type", constant.type, "The type of the constant on the right side.");
    spec.text("value/text", constant_text, "The constant. A Date is spelled yyyy/MM/dd HH:mm:ss.SSS.");
    spec.flag("value/isnull", constant_is_null, "Whether the constant is null.");
    describe_field(spec, constant,
                   {.name = "",
                    .type = "",
                    .mask = "value/mask",
                    .length = "value/length",
                    .precision = "value/precision",
                    .decimal = "",
                    .group = "",
                    .currency = "",
                    .trim = ""});
    spec.list("conditions/condition", conditions, "Conditions to join, in place of one test.");
}

Condition::Condition(const ConditionOptions& options, const Schema& schema, const Environment& environment)
    : test_(compile(options, schema, environment)) {}

std::vector<Flag> Condition::operator()(const Batch& batch, Faults& faults) const {
    return test_(batch, Flags(batch.rows(), 1), faults);
}

} // namespace lather
