#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lather {

/// An element of a Kettle document, whichever form the document was stored in.
/// A path is element names with slashes between, matched ignoring case as Kettle does. "." is the node itself.
struct Node {
    std::string name;
    std::string text;
    std::vector<std::pair<std::string, std::string>> attributes;
    std::vector<Node> children;
    int line = 0; ///< 0 when unknown

    /// The first match, or null.
    const Node* find(std::string_view path) const;
    /// Every match of the last name, under the first match of the path before it.
    std::vector<const Node*> find_all(std::string_view path) const;
    /// Empty when there is no match.
    std::string_view text_at(std::string_view path) const;

    /// Adds an element, making its parents where they are missing. The reference lasts until the next change.
    Node& add(std::string_view path, std::string content = {});
};

} // namespace lather
