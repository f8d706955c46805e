#include "steps/nested/injection.hpp"

#include "engine/base/text.hpp"
#include "engine/document/document.hpp"
#include "engine/step/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace lather {
namespace {

constexpr std::string_view repeats = "[]";
/// After a path: the value is a whole element, as XML.
constexpr std::string_view whole = "/*";

std::string without_brackets(std::string_view path) {
    std::string plain(path);
    std::erase_if(plain, [](char character) { return character == '[' || character == ']'; });
    return plain;
}

/// Makes what is missing.
Node& element_at(Node& root, std::string_view path) {
    Node* element = &root;
    for (const std::string_view name : split(path, '/')) {
        if (!name.empty() && name != ".") {
            const auto found =
                std::ranges::find_if(element->children, [&](const Node& child) { return same_name(child.name, name); });
            element = found != element->children.end()
                          ? &*found
                          : &element->children.emplace_back(Node{std::string(name), {}, {}, {}, root.line});
        }
    }
    return *element;
}

void set_option(Node& root, std::string_view path, const std::string& value) {
    if (value.empty()) {
        return;
    }
    const std::string plain = without_brackets(path);
    if (plain.ends_with(whole)) {
        element_at(root, plain.substr(0, plain.size() - whole.size())).children =
            parse_xml_document(value, "the injected XML").children;
    } else {
        element_at(root, plain).text = value;
    }
}

/// Of a list in a list, it is the inner one that takes the values, in the first item of the outer.
std::pair<std::string, std::string> list_and_option(const std::string& path) {
    const std::size_t end = path.rfind(repeats);
    if (end == std::string::npos) {
        return {"", path};
    }
    return {without_brackets(path.substr(0, end)), path.substr(end + repeats.size())};
}

void inject_list(Node& step, std::string_view path, const std::vector<const Injection*>& injections) {
    const std::size_t slash = path.rfind('/');
    Node& parent = element_at(step, slash == std::string_view::npos ? "" : path.substr(0, slash));
    const std::string name(path.substr(slash + 1));
    const auto first = std::stable_partition(parent.children.begin(), parent.children.end(),
                                             [&](const Node& child) { return !same_name(child.name, name); });
    std::vector<Node> items(std::make_move_iterator(first), std::make_move_iterator(parent.children.end()));
    parent.children.erase(first, parent.children.end());

    std::size_t count = 0;
    TemplateItems fate = TemplateItems::Kept;
    for (const Injection* const injection : injections) {
        if (!injection->is_constant && !injection->values.empty()) {
            count = std::max(count, injection->values.size());
            fate = std::max(fate, injection->target.items);
        }
    }
    if (fate == TemplateItems::Dropped) {
        items.clear();
    }
    const bool has_constant = std::ranges::any_of(injections, &Injection::is_constant);
    items.resize(std::max({count, fate == TemplateItems::Kept ? items.size() : 0, std::size_t{has_constant ? 1U : 0U}}),
                 Node{name, {}, {}, {}, step.line});
    for (const Injection* const injection : injections) {
        const std::string option = list_and_option(injection->target.path).second;
        for (std::size_t index = 0; index < (injection->is_constant ? items.size() : injection->values.size());
             ++index) {
            set_option(items[index], option, injection->values[injection->is_constant ? 0 : index]);
        }
    }
    std::ranges::move(items, std::back_inserter(parent.children));
}

} // namespace

InjectionTarget injection_target(const StepType& type, std::string_view key) {
    const std::string_view id = type.info.id.substr(0, type.info.id.find('|'));
    if (auto target = kettle_injection_target(id, key)) {
        return std::move(*target);
    }
    const std::string wanted = without_brackets(key);
    std::vector<std::string> paths;
    for (const OptionInfo& option : list_options(type)) {
        const std::string path = without_brackets(option.path);
        if (same_name(path, wanted)) {
            return {option.kind == "list" ? option.path + std::string(whole) : option.path};
        }
        if (path.size() > wanted.size() && path[wanted.size()] == '/' &&
            same_name(path.substr(0, wanted.size()), wanted)) {
            return {wanted + std::string(whole)};
        }
        paths.push_back(path);
    }
    throw Error(fmt::format("a {} step has no option {}{}", id, in_quotes(key), suggest_names(key, paths)));
}

void inject(Node& step, std::span<const Injection> injections) {
    std::map<std::string, std::vector<const Injection*>> lists;
    for (const Injection& injection : injections) {
        if (const auto [list, option] = list_and_option(injection.target.path); !list.empty()) {
            lists[list].push_back(&injection);
        } else if (!injection.values.empty()) {
            set_option(step, option, injection.values.front());
        }
    }
    for (const auto& [path, of_list] : lists) {
        inject_list(step, path, of_list);
    }
}

} // namespace lather
