#include "steps/joins/merge_input.hpp"

#include "engine/base/text.hpp"
#include "engine/data/compare.hpp"
#include "engine/data/row_text.hpp"
#include "steps/groups/sorted_input.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

/// Such as "'name' (descending, ignoring case)".
std::string describe_order(const std::string& name, const Field& key) {
    std::string rules = key.ordering.descending ? "descending" : "ascending";
    if (key.type == Type::String) {
        rules += key.ordering.collator_strength >= 0
                     ? fmt::format(" by a collator of strength {}", key.ordering.collator_strength)
                 : key.ordering.ignore_case ? " text, ignoring case"
                                            : " text, capitals first";
    }
    return fmt::format("{} ({})", in_quotes(name), rules);
}

void warn_of_other_orders(Binding& binding, const Input& input, const std::vector<std::size_t>& indexes,
                          const Schema& key) {
    const std::string rows = "the rows from " + in_quotes(input.step);
    warn_unless_sorted(binding, input.schema, indexes, rows);
    for (std::size_t part = 0; part < indexes.size(); ++part) {
        const Field& field = input.schema[indexes[part]];
        const std::string own = describe_order(field.name, field);
        if (const std::string needed = describe_order(field.name, key[part]); field.ordering.sorted && own != needed) {
            binding.warn(fmt::format("{} must be sorted on {}, but are sorted on {}", rows, needed, own));
        }
    }
}

} // namespace

void require_distinct_steps(const std::vector<KeyedInput>& inputs) {
    for (auto each = inputs.begin(); each != inputs.end(); ++each) {
        const std::string& step = each->input.step;
        if (std::any_of(inputs.begin(), each, [&](const KeyedInput& other) { return other.input.step == step; })) {
            throw Error(in_quotes(step) + " is named as two of the streams; copy its rows to a second step for one");
        }
    }
}

std::vector<MergeInput> MergeInput::bind(std::vector<KeyedInput> inputs, Binding& binding) {
    std::vector<std::vector<std::size_t>> indexes;
    Schema key;
    for (const auto& [input, names] : inputs) {
        if (names.size() != inputs.front().keys.size()) {
            throw Error(fmt::format("{} has {} key fields, but {} has {}", in_quotes(inputs.front().input.step),
                                    inputs.front().keys.size(), in_quotes(input.step), names.size()));
        }
        const Schema& schema = input.schema;
        const auto& wanted = names;
        indexes.push_back(within("the rows from " + in_quotes(input.step), [&] { return schema.indexes_of(wanted); }));
        const Schema own = schema.select(indexes.back());
        key = key.empty() ? own : key;
        for (std::size_t part = 0; part < key.size(); ++part) {
            key[part] = meeting_field(key[part], own[part]);
        }
    }
    std::vector<MergeInput> cursors;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        warn_of_other_orders(binding, inputs[index].input, indexes[index], key);
        cursors.push_back(MergeInput(std::move(inputs[index].input), indexes[index], key, binding.conventions()));
    }
    return cursors;
}

MergeInput::MergeInput(Input input, std::vector<std::size_t> indexes, Schema key, const Conventions& conventions)
    : input_(std::move(input)), key_(std::move(key)),
      key_columns_(schema(), std::move(indexes), key_, KeyColumns::Spelling::Masked, conventions),
      encode_(key_, all_indexes(key_), conventions), batch_(BatchBuilder(schema()).finish()) {}

void MergeInput::load(Context& context) {
    std::optional<Batch> next = context.read(input_);
    ended_ = !next;
    const Batch before = std::exchange(batch_, next ? std::move(*next) : batch_.slice(0, 0));
    rows_before_ += before.rows();
    row_ = 0;
    Faults faults;
    const Keys keys_before = std::exchange(keys_, encode_(key_columns_(batch_, faults)));
    if (!faults.empty()) {
        const Fault& first = *std::min_element(faults.begin(), faults.end(),
                                               [](const Fault& a, const Fault& b) { return a.row < b.row; });
        throw Error(fmt::format("row {} from {}: field {}: {}", rows_before_ + first.row + 1, in_quotes(input_.step),
                                in_quotes(first.field), first.message));
    }
    check_order(before, before.empty() ? std::string_view() : keys_before[before.rows() - 1], context);
}

/// It also finds where the groups end.
void MergeInput::check_order(const Batch& before, std::string_view key_before, const Context& context) {
    group_ends_.resize(batch_.rows());
    std::size_t group_start = 0;
    for (std::size_t row = 0; row < batch_.rows(); key_before = keys_[row++]) {
        const int order = keys_[row].compare(key_before);
        if (order < 0) {
            std::vector<std::string> rules;
            for (std::size_t part = 0; part < key_.size(); ++part) {
                rules.push_back(describe_order(schema()[key_columns_.indexes()[part]].name, key_[part]));
            }
            const auto spell_key = [&](const Batch& batch, std::size_t at) {
                return row_text(batch.select(key_columns_.indexes()), at, context.conventions());
            };
            throw Error(fmt::format(
                "the rows from {} are not sorted on {}: row {} has {}, after {}. Put a Sort rows step before this one",
                in_quotes(input_.step), join(rules, ", "), rows_before_ + row + 1, spell_key(batch_, row),
                row > 0 ? spell_key(batch_, row - 1) : spell_key(before, before.rows() - 1)));
        }
        for (; order > 0 && group_start < row; ++group_start) {
            group_ends_[group_start] = row;
        }
    }
    std::fill(group_ends_.begin() + group_start, group_ends_.end(), batch_.rows());
}

Batch Interleaver::finish() {
    // An input's rows were picked in order, so they lie between its first and its last.
    std::vector<RowIndex> begins(inputs_.size(), no_row);
    std::vector<RowIndex> ends(inputs_.size());
    for (const auto& [input, row] : picks_) {
        begins[input] = std::min(begins[input], row);
        ends[input] = row + 1;
    }
    std::vector<Batch> parts;
    std::vector<RowIndex> shifts(inputs_.size());
    for (std::size_t input = 0, rows = 0; input < inputs_.size(); ++input) {
        if (begins[input] != no_row) {
            shifts[input] = rows - begins[input];
            rows += parts.emplace_back(inputs_[input].batch().slice(begins[input], ends[input] - begins[input])).rows();
        }
    }
    RowList rows(picks_.size());
    std::transform(picks_.begin(), picks_.end(), rows.begin(),
                   [&](const auto& pick) { return pick.second + shifts[pick.first]; });
    picks_.clear();
    return Batch::concatenated(parts).take(rows);
}

} // namespace lather
