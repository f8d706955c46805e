#include "engine/document/node.hpp"

#include "engine/base/text.hpp"

#include <algorithm>

namespace lather {
namespace {

/// The path of the parent, and the last name.
std::pair<std::string_view, std::string_view> split_last(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return {slash == std::string_view::npos ? "." : path.substr(0, slash), path.substr(slash + 1)};
}

template <class Parent> Parent* child_named(Parent& parent, std::string_view name) {
    if (name == ".") {
        return &parent;
    }
    const auto found = std::find_if(parent.children.begin(), parent.children.end(), [&](const Node& child) {
        return child.name.size() == name.size() && same_name(child.name, name);
    });
    return found == parent.children.end() ? nullptr : &*found;
}

} // namespace

const Node* Node::find(std::string_view path) const {
    const Node* node = this;
    for (const std::string_view part : split(path, '/')) {
        node = node ? child_named(*node, part) : nullptr;
    }
    return node;
}

std::vector<const Node*> Node::find_all(std::string_view path) const {
    const auto [parent_path, last] = split_last(path);
    std::vector<const Node*> found;
    if (const Node* const parent = find(parent_path)) {
        for (const Node& child : parent->children) {
            if (same_name(child.name, last)) {
                found.push_back(&child);
            }
        }
    }
    return found;
}

std::string_view Node::text_at(std::string_view path) const {
    const Node* const node = find(path);
    return node ? std::string_view(node->text) : std::string_view();
}

Node& Node::add(std::string_view path, std::string content) {
    const auto [parent_path, last] = split_last(path);
    Node* parent = this;
    for (const std::string_view part : split(parent_path, '/')) {
        Node* const existing = child_named(*parent, part);
        parent = existing ? existing : &parent->children.emplace_back(Node{std::string(part)});
    }
    return parent->children.emplace_back(Node{std::string(last), std::move(content)});
}

} // namespace lather
