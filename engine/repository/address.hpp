// Elements by position, and what it takes to turn one document into another.
#pragma once

#include "engine/document/node.hpp"

#include <map>
#include <optional>
#include <span>

namespace lather {

struct AddressPart {
    std::string name;
    std::size_t index = 0; ///< among the siblings of that name
};
using Address = std::vector<AddressPart>;

/// "step[3]/fields/field[1]/name". An index of 0 is left out.
std::string address_text(const Address& address);
Address parse_address(std::string_view text);

/// Reaches elements in a time that does not grow with their siblings. Nothing else may add to the node meanwhile.
class NodeEditor {
public:
    explicit NodeEditor(Node& root) : root_(root) {}

    /// Makes the element where it is missing, with its parents and earlier siblings.
    Node& at(const Address& address);

private:
    struct Known {
        std::size_t position = 0;
        std::map<std::string, std::vector<Known>> children; ///< by name in lower case
    };

    Node& root_;
    Known known_;
};

struct Difference {
    Address address;
    std::optional<std::string> text; ///< nothing for an element that must go
};

/// What `actual` needs in order to say what `wanted` says. Comments and empty elements say nothing.
std::vector<Difference> differences(const Node& wanted, const Node& actual);
void apply_differences(Node& node, std::span<const Difference> changes);

/// The first element at `path`, which is made where it is missing.
Node& element_at(Node& node, std::string_view path);
/// Removes and gives what Node::find_all would find.
std::vector<Node> take_all(Node& node, std::string_view path);

/// Whether an option that holds this is switched off or not set.
bool is_idle_value(std::string_view text);

} // namespace lather
