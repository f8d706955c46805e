#include "engine/repository/attribute_map.hpp"

#include "engine/base/text.hpp"
#include "engine/document/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

using Form = AttributeForm;
using Rule = AttributeMap::Rule;

/// In the order of Kettle's numbers.
constexpr std::array<std::string_view, 11> type_names{"None",    "Number",    "String",          "Date",
                                                      "Boolean", "Integer",   "BigNumber",       "Serializable",
                                                      "Binary",  "Timestamp", "Internet Address"};
constexpr std::string_view base64_mark = "Base64: ";
/// Plugins' settings in <attributes> have codes that go on with their group, a tab and their key.
constexpr std::string_view group_mark = "_ATTR_\t";

std::string plain_path(std::string_view path) {
    std::string plain = ascii_lower(path);
    std::erase_if(plain, [](char character) { return character == '[' || character == ']'; });
    return plain;
}

/// Finds `name`, or else finds it with "{}" in place of the number at its end, which is then added to `numbers`.
std::optional<std::size_t> find_numbered(const std::map<std::string, std::size_t>& known, const std::string& name,
                                         std::vector<std::size_t>& numbers) {
    if (const auto found = known.find(name); found != known.end()) {
        return found->second;
    }
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto found = known.find(name.substr(0, digits) + "{}");
    const auto number = parse_whole_number(name.substr(digits));
    if (found == known.end() || !number) {
        return std::nullopt;
    }
    numbers.push_back(static_cast<std::size_t>(*number));
    return found->second;
}

std::string with_number(std::string_view pattern, std::size_t number) {
    return fmt::format("{}{}", pattern.substr(0, pattern.size() - 2), number);
}

void set_value(Attribute& attribute, Form form, const Node& element) {
    const std::string& text = element.text;
    const auto* const type = std::ranges::find_if(type_names, [&](auto name) { return same_name(name, text); });
    if (form == Form::Number && parse_whole_number(text)) {
        attribute.number = parse_whole_number(text).value_or(0);
    } else if (form == Form::TypeCode) {
        attribute.number = type == type_names.end() ? 0 : type - type_names.begin();
    } else if (form == Form::Base64 && text.starts_with(base64_mark)) {
        attribute.text = from_base64(text.substr(base64_mark.size()));
    } else if (form == Form::Xml) {
        const std::string xml = to_xml_document(element);
        attribute.text = trimmed(std::string_view(xml).substr(xml.find('\n')));
    } else {
        attribute.text = text;
    }
}

std::string text_of(const Attribute& attribute, const Rule& rule) {
    if (!attribute.text.empty()) {
        return rule.form == Form::Base64 ? std::string(base64_mark) + to_base64(attribute.text) : attribute.text;
    }
    if (rule.form == Form::Unread) {
        return rule.default_text;
    }
    if (rule.form == Form::TypeCode && static_cast<std::size_t>(attribute.number) < type_names.size()) {
        return std::string(type_names.at(attribute.number));
    }
    // Older versions saved as numbers what has since become text, so that it could take variables.
    return rule.form == Form::Number || attribute.number != 0 ? std::to_string(attribute.number) : "";
}

/// Nothing if the attribute has a list index that the path has no place for. A count is the last index plus one.
std::optional<Address> address_of(const Rule& rule, const Attribute& attribute, std::vector<std::size_t> indexes) {
    if (!indexes.empty()) {
        indexes.back() -= rule.first_number;
    }
    if (rule.form == Form::Count) {
        indexes.push_back(static_cast<std::size_t>(attribute.number - 1));
    }
    const auto places = std::ranges::count(rule.path, '[') + std::ranges::count(rule.path, '{');
    if (places > std::ssize(indexes)) {
        indexes.insert(indexes.begin(), static_cast<std::size_t>(attribute.nr));
    } else if (attribute.nr != 0) {
        return std::nullopt;
    }
    Address address;
    std::size_t next = 0;
    for (const std::string_view part : split(rule.path, '/')) {
        if (part.ends_with("[]")) {
            address.push_back({std::string(part.substr(0, part.size() - 2)), indexes.at(next++)});
        } else {
            address.push_back({part.ends_with("{}") ? with_number(part, indexes.at(next++)) : std::string(part)});
        }
    }
    return address;
}

void read_groups(std::span<const Attribute> attributes, Node& node) {
    std::map<std::string_view, Node> groups;
    for (const Attribute& attribute : attributes) {
        if (const auto parts = split(attribute.code, '\t');
            attribute.code.starts_with(group_mark) && parts.size() > 2) {
            Node& group =
                groups.try_emplace(parts[1], Node{"group", {}, {}, {{"name", std::string(parts[1])}}}).first->second;
            group.children.push_back(
                {"attribute", {}, {}, {{"key", std::string(parts[2])}, {"value", attribute.text}}});
        }
    }
    for (auto& [name, group] : groups) {
        node.add("attributes/group") = std::move(group);
    }
}

} // namespace

/// Goes through a node in the document's order, which reading then follows.
class AttributeMap::Writer {
public:
    Writer(const AttributeMap& map, const IdOf& id_of) : map_(map), id_of_(id_of) {}

    std::vector<Attribute> attributes;

    void visit(const Node& node, const std::string& parent_path) {
        write_counts(node, parent_path);
        std::map<std::string, std::size_t> seen;
        for (const Node& child : node.children) {
            const std::string path = parent_path + ascii_lower(child.name);
            std::vector<std::size_t> in_name;
            occurrences_.push_back(seen[path]++);
            const auto found = find_numbered(map_.by_path_, path, in_name);
            if (found && map_.rules_[*found].form != Form::Count) {
                write(map_.rules_[*found], child, in_name);
            }
            if (!child.children.empty() || has_count_under(path + '/')) {
                visit(child, path + '/');
            }
            occurrences_.pop_back();
        }
    }

private:
    /// The path of the list item that a count belongs to, with a final slash, or nothing at the top.
    static std::string_view owner_of(const Rule& count) {
        const std::size_t end = count.path.rfind("[]/");
        return end == std::string::npos ? "" : std::string_view(count.path).substr(0, end + 3);
    }

    bool has_count_under(const std::string& path) const {
        return std::ranges::any_of(map_.rules_, [&](const Rule& rule) {
            return rule.form == Form::Count && plain_path(owner_of(rule)) == path;
        });
    }

    void write_counts(const Node& node, const std::string& path) {
        for (const Rule& rule : map_.rules_) {
            if (rule.form == Form::Count && plain_path(owner_of(rule)) == path) {
                const auto items = node.find_all(plain_path(rule.path).substr(path.size()));
                add(rule, rule.codes.front(), {}, {.number = std::ssize(items)});
            }
        }
    }

    void write(const Rule& rule, const Node& element, const std::vector<std::size_t>& in_name) {
        if (rule.form == Form::Connection || rule.form == Form::Condition) {
            if (const std::int64_t id = id_of_(rule.form, element); id > 0) {
                for (const std::string& code : rule.codes) {
                    add(rule, code, in_name, {.number = id});
                }
            }
        } else if (rule.form != Form::Number || !element.text.empty()) {
            Attribute attribute;
            set_value(attribute, rule.form, element);
            add(rule, rule.codes.front(), in_name, std::move(attribute));
        }
    }

    void add(const Rule& rule, const std::string& code, const std::vector<std::size_t>& in_name, Attribute attribute) {
        const auto parts = split(rule.path, '/');
        std::vector<std::size_t> indexes;
        for (std::size_t depth = 0; depth < occurrences_.size(); ++depth) {
            if (parts[depth].ends_with("[]")) {
                indexes.push_back(occurrences_[depth]);
            } else if (occurrences_[depth] > 0) {
                return;
            }
        }
        indexes.insert(indexes.end(), in_name.begin(), in_name.end());
        attribute.code = code;
        if (code.ends_with("{}")) {
            attribute.code = with_number(code, indexes.back() + rule.first_number);
            indexes.pop_back();
        }
        attribute.nr = indexes.empty() ? 0 : static_cast<std::int64_t>(indexes.front());
        attributes.push_back(std::move(attribute));
    }

    const AttributeMap& map_;
    const IdOf& id_of_;
    std::vector<std::size_t> occurrences_; ///< of each element on the way down, among the siblings of its name
};

AttributeMap::AttributeMap(std::vector<Rule> rules, bool is_in_table) : is_in_table_(is_in_table) {
    for (Rule& rule : rules) {
        const std::string path = plain_path(rule.path);
        const bool is_covered = std::ranges::any_of(rules_, [&](const Rule& whole) {
            return (whole.form == Form::Condition || whole.form == Form::Xml) && path.starts_with(whole.path + '/');
        });
        if (std::vector<std::size_t> unused; is_covered || (!path.empty() && find_numbered(by_path_, path, unused))) {
            continue;
        }
        by_path_.emplace(path, rules_.size());
        if (by_code_.contains(ascii_lower(rule.codes.front()))) {
            rule.codes = {"./" + path + (rule.codes.front().ends_with("{}") ? "_{}" : "")};
        }
        for (const std::string& code : rule.codes) {
            by_code_.emplace(ascii_lower(code), rules_.size());
        }
        rules_.push_back(std::move(rule));
    }
}

std::vector<Attribute> AttributeMap::write(const Node& node, const IdOf& id_of) const {
    Writer writer(*this, id_of);
    writer.visit(node, "");
    for (const Node* const group : node.find_all("attributes/group")) {
        for (const Node* const each : group->find_all("attribute")) {
            writer.attributes.push_back(
                {.code = fmt::format("{}{}\t{}", group_mark, group->text_at("name"), each->text_at("key")),
                 .text = std::string(each->text_at("value"))});
        }
    }
    return std::move(writer.attributes);
}

void AttributeMap::read(std::span<const Attribute> attributes, Node& node, const Fill& fill) const {
    read_groups(attributes, node);
    NodeEditor editor(node);
    std::vector<Address> last_items;
    for (const Attribute& attribute : attributes) {
        std::vector<std::size_t> in_code;
        const auto found = find_numbered(by_code_, ascii_lower(attribute.code), in_code);
        const Rule* const rule = found ? &rules_[*found] : nullptr;
        if (attribute.code.starts_with(group_mark) ||
            (rule && (rule->path.empty() || (rule->form == Form::Count && attribute.number <= 0)))) {
            continue;
        }
        const auto address = rule ? address_of(*rule, attribute, in_code) : std::nullopt;
        if (!address) {
            if (!is_idle_value(text_of(attribute, {}))) {
                throw Error(fmt::format("Lather does not know which option the attribute {} stands for",
                                        in_quotes(attribute.code)));
            }
            continue;
        }
        if (rule->form == Form::Count) {
            last_items.push_back(*address);
            continue;
        }
        Node& element = editor.at(*address);
        if (rule->form == Form::Condition || (rule->form == Form::Connection && attribute.text.empty())) {
            fill(rule->form, attribute.number, element);
        } else if (rule->form == Form::Xml && !attribute.text.empty()) {
            element.children = parse_xml_document(attribute.text, "attribute " + attribute.code).children;
        } else if (element.text.empty()) {
            element.text = text_of(attribute, *rule);
        }
    }
    for (const Address& address : last_items) {
        editor.at(address); // an item with no options still counts
    }
}

} // namespace lather
