#pragma once

#include "engine/data/compare.hpp"
#include "engine/data/memory.hpp"
#include "engine/data/value_table.hpp"
#include "engine/step/binding.hpp"
#include "engine/step/spec.hpp"
#include "steps/common/text_field.hpp"

#include <functional>

namespace lather {

/// One of Data validator's sets of rules for a field.
struct ValidationOptions {
    std::string field;
    bool null_allowed = false;
    bool only_null = false;
    Field constants; ///< the type and spelling of the values below
    bool verifies_type = false;
    int shortest = -1;
    int longest = -1;
    std::string minimum;
    std::string maximum;
    std::vector<std::string> allowed;
    bool reads_allowed = false;
    std::string source_step;
    std::string source_field;
    bool only_digits = false;
    std::string start;
    std::string end;
    std::string forbidden_start;
    std::string forbidden_end;
    std::string pattern;
    std::string forbidden_pattern;
    std::string error_code;
    std::string error_description;

    void describe(Spec& spec);
};

/// Such a set, bound to the input.
class Validation {
public:
    Validation(const ValidationOptions& options, Binding& binding);

    /// The stream that gives the allowed values, if there is one. Each of its batches must be handed to allow().
    const std::optional<Input>& source() const { return source_; }
    void allow(const Batch& source_rows);

    /// Adds a Fault for each rule that a row breaks, rule by rule in Kettle's order.
    void check(const Batch& batch, Faults& faults) const;

private:
    using Flags = std::vector<Flag>;

    struct Rule {
        std::string_view code;
        std::string complaint; ///< follows the value in the message
        bool applies_to_null;
        bool reads_text;
        std::function<Flags(const Column& values_or_texts)> find_broken;
    };

    void add_null_and_type_rules();
    void add_bound(const std::string& text, Relation broken, std::string_view code, std::string_view complaint);
    void add_list_rule(Binding& binding);
    void add_text_rules();
    template <class Breaks>
    void add_text_rule(bool wanted, std::string_view code, std::string complaint, Breaks breaks);
    void add_pattern_rule(const std::string& pattern, bool must_match, std::string_view code);

    const ValidationOptions& options_;
    const Environment& environment_;
    TextField text_;
    Field field_;
    Field constants_;
    std::vector<Rule> rules_;

    std::optional<Input> source_;
    std::optional<Converter> to_listed_type_;
    std::optional<ValueTable> allowed_;
    Reservation reservation_;
};

} // namespace lather
