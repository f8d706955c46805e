// A database repository stores no XML: each option is a row with a code. This maps between the two.
#pragma once

#include "engine/repository/address.hpp"
#include "engine/step/registry.hpp"

#include <functional>

namespace lather {

struct Attribute {
    std::string code;
    std::int64_t nr = 0; ///< the index in a list
    std::int64_t number = 0;
    std::string text;
};

/// How an element becomes an attribute. attribute_table.cpp describes each.
enum class AttributeForm { Text, Number, Unread, TypeCode, Base64, Xml, Count, Connection, Condition };

/// The codes of one step type or job entry type, or of a transformation's or job's own settings.
class AttributeMap {
public:
    /// For connections and conditions, which lie in tables of their own. An id of 0 is none.
    using IdOf = std::function<std::int64_t(AttributeForm form, const Node& element)>;
    using Fill = std::function<void(AttributeForm form, std::int64_t id, Node& element)>;

    struct Rule {
        std::string path;               ///< with "[]" after what repeats; empty for a code that means nothing
        std::vector<std::string> codes; ///< the first is written
        AttributeForm form = AttributeForm::Text;
        std::string default_text;
        std::size_t first_number = 0; ///< of the index at the end of a code
    };

    /// Of rules with one path, the first counts. A rule whose code is taken gets its path as its code.
    AttributeMap(std::vector<Rule> rules, bool is_in_table);

    /// Whether the codes are known to be Kettle's, rather than only derived from the spec.
    bool is_in_table() const { return is_in_table_; }

    /// What has no code is left out.
    std::vector<Attribute> write(const Node& node, const IdOf& id_of) const;
    /// Throws Error for an attribute that has no element and is not idle.
    void read(std::span<const Attribute> attributes, Node& node, const Fill& fill) const;

private:
    class Writer;

    std::vector<Rule> rules_;
    std::map<std::string, std::size_t> by_path_; ///< in lower case, without "[]"
    std::map<std::string, std::size_t> by_code_; ///< in lower case
    bool is_in_table_;
};

/// Makes each map when it is first needed.
class AttributeMaps {
public:
    explicit AttributeMaps(const Registry& registry) : registry_(registry) {}

    /// Null for a type of which neither a spec nor the table tells.
    const AttributeMap* of_step(std::string_view type);
    const AttributeMap* of_entry(std::string_view type);
    const AttributeMap& of_transformation();
    const AttributeMap& of_job();

private:
    template <class Types>
    const AttributeMap* of_type(const Types& types, std::string_view kind, std::string_view type);
    const AttributeMap& of_document(const std::string& kind);

    const Registry& registry_;
    std::map<std::string, AttributeMap> made_;
};

/// The text of attribute_table.cpp.
extern const std::string_view attribute_table;

} // namespace lather
