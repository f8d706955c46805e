#include "engine/repository/address.hpp"

#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/document/document.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lather {
namespace {

/// A damaged index must not fill the memory with empty elements.
constexpr std::size_t widest_gap = 10'000;
constexpr std::size_t deepest_address = 256;

bool is_indentation(std::string_view text) {
    return text.empty() || (trimmed(text).empty() && text.find('\n') != std::string_view::npos);
}

bool says_something(const Node& node) {
    return !is_indentation(node.text) || std::ranges::any_of(node.children, says_something);
}

void compare(const Node& wanted, const Node& actual, Address& address, std::vector<Difference>& found) {
    if (wanted.text != actual.text && !(is_indentation(wanted.text) && actual.text.empty())) {
        found.push_back({address, wanted.text});
    }
    struct Siblings {
        std::vector<const Node*> actual;
        std::size_t wanted = 0;
    };
    std::map<std::string, Siblings> by_name;
    for (const Node& child : actual.children) {
        by_name[ascii_lower(child.name)].actual.push_back(&child);
    }
    const Node nothing;
    for (const Node& child : wanted.children) {
        if (child.name != comment_name) {
            Siblings& siblings = by_name[ascii_lower(child.name)];
            const std::size_t index = siblings.wanted++;
            address.push_back({child.name, index});
            compare(child, index < siblings.actual.size() ? *siblings.actual[index] : nothing, address, found);
            address.pop_back();
        }
    }
    for (const auto& [name, siblings] : by_name) {
        for (std::size_t index = siblings.wanted; index < siblings.actual.size(); ++index) {
            if (says_something(*siblings.actual[index])) {
                found.push_back({address, std::nullopt});
                found.back().address.push_back({name, index});
            }
        }
    }
}

void drop_nameless(Node& node) {
    std::erase_if(node.children, [](const Node& child) { return child.name.empty(); });
    std::ranges::for_each(node.children, drop_nameless);
}

} // namespace

std::string address_text(const Address& address) {
    std::vector<std::string> parts;
    for (const auto& [name, index] : address) {
        parts.push_back(index == 0 ? name : fmt::format("{}[{}]", name, index));
    }
    return join(parts, "/");
}

Address parse_address(std::string_view text) {
    Address address;
    for (const std::string_view part : split(text, '/')) {
        const std::size_t bracket = part.find('[');
        const std::int64_t index =
            bracket == std::string_view::npos
                ? 0
                : parse_whole_number(part.substr(bracket + 1, part.size() - bracket - 2)).value_or(-1);
        if (index < 0 || address.size() == deepest_address) {
            throw Error(in_quotes(text) + " is not the address of an element");
        }
        address.push_back({std::string(part.substr(0, bracket)), static_cast<std::size_t>(index)});
    }
    return address;
}

Node& NodeEditor::at(const Address& address) {
    Node* node = &root_;
    Known* known = &known_;
    for (const auto& [name, index] : address) {
        if (known->children.empty()) {
            for (std::size_t position = 0; position < node->children.size(); ++position) {
                known->children[ascii_lower(node->children[position].name)].push_back({position});
            }
        }
        std::vector<Known>& siblings = known->children[ascii_lower(name)];
        if (index > siblings.size() + widest_gap) {
            throw Error(fmt::format("the list that holds {} lacks the items before it", address_text(address)));
        }
        while (siblings.size() <= index) {
            siblings.push_back({node->children.size()});
            node->children.push_back({name});
        }
        known = &siblings[index];
        node = &node->children[known->position];
    }
    return *node;
}

std::vector<Difference> differences(const Node& wanted, const Node& actual) {
    Address address;
    std::vector<Difference> found;
    compare(wanted, actual, address, found);
    return found;
}

void apply_differences(Node& node, std::span<const Difference> changes) {
    NodeEditor editor(node);
    for (const auto& [address, text] : changes) {
        Node& element = editor.at(address);
        (text ? element.text : element.name) = text.value_or("");
    }
    drop_nameless(node);
}

Node& element_at(Node& node, std::string_view path) {
    return path == "." ? node : NodeEditor(node).at(parse_address(path));
}

std::vector<Node> take_all(Node& node, std::string_view path) {
    std::vector<Node> taken;
    if (node.find(path)) {
        const std::size_t slash = path.rfind('/');
        Node& parent = element_at(node, slash == std::string_view::npos ? "." : path.substr(0, slash));
        std::vector<Node> rest;
        for (Node& child : parent.children) {
            (same_name(child.name, path.substr(slash + 1)) ? taken : rest).push_back(std::move(child));
        }
        parent.children = std::move(rest);
    }
    return taken;
}

bool is_idle_value(std::string_view text) {
    return is_indentation(text) || text == "N" || text == "false" || text == "-1";
}

} // namespace lather
