#pragma once

#include "engine/base/error.hpp"
#include "engine/document/node.hpp"
#include "engine/step/spec.hpp"

namespace lather {

class Variables;

/// An option that cannot be read, or that asks for something that Lather lacks.
class OptionError : public Error {
public:
    OptionError(std::string message, int line, std::string lacking = {})
        : Error(std::move(message)), line(line), lacking(std::move(lacking)) {}

    int line;
    std::string lacking; ///< the feature, if the file is right and Lather is not
};

/// The Spec that fills options in from an element. It throws OptionError.
class OptionReader final : public Spec {
public:
    /// With `checking`, an option that needs an unset variable keeps its text or its default.
    OptionReader(const Node& element, const Variables& variables, bool checking = false);

    void text(Text path, std::string& value, Text help, Kind kind) override;
    void flag(Text path, bool& value, Text help) override;
    void integer(Text path, std::int64_t& value, Text help) override;
    void integer(Text path, int& value, Text help) override;
    void number(Text path, double& value, Text help) override;
    void unsupported(Text path, Text feature) override;

    /// What the SourceStep options named.
    const std::vector<std::string>& source_steps() const { return source_steps_; }
    /// Whether, while checking, an option was left at its default for want of a variable.
    bool met_unset_variable() const { return met_unset_variable_; }

private:
    struct Level {
        const Node* element; ///< null where a group is absent
        std::vector<const Node*> items;
        std::size_t next = 0;
    };

    void numbered_choice(Text path, int& value, std::span<const Choice<int>> choices, Text help) override;
    std::size_t enter_list(Text path, const std::type_info& item_type, std::size_t held, Text help) override;
    void next_item() override;
    void enter_group(Text path) override;
    void leave() override;

    const Node* find(Text path) const;
    template <class Read> void read_element(Text path, Read read);
    template <class Parse> void read_word(Text path, Parse parse);

    const Variables& variables_;
    bool checking_;
    bool met_unset_variable_ = false;
    std::vector<Level> levels_;
    std::vector<std::string> source_steps_;
};

} // namespace lather
