// Works out each type's rules: Kettle's usual naming applied to the spec, with the table's exceptions on top.
#include "engine/repository/attribute_map.hpp"
#include "engine/repository/word_table.hpp"
#include "engine/step/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lather {
namespace {

using Form = AttributeForm;
using Rule = AttributeMap::Rule;

/// In the order of AttributeForm.
constexpr std::array<std::string_view, 9> form_names{"text", "int",   "unread",     "type",     "base64",
                                                     "xml",  "count", "connection", "condition"};

class RuleList {
public:
    explicit RuleList(std::string_view kind) : is_entry_(kind == "entry") {}

    std::vector<Rule> rules;

    /// False if the table has no such line.
    bool add_line(const std::string& name) {
        static const auto lines = parse_word_table(attribute_table);
        const auto line = std::ranges::find_if(lines, [&](const auto& each) { return same_name(each.first, name); });
        if (line == lines.end()) {
            return false;
        }
        std::string parent;
        for (std::string_view word : line->second) {
            const auto form_name = cut_at(word, ':');
            const bool from_one = cut_at(word, '+').has_value();
            const auto codes = cut_at(word, '=');
            if (word.starts_with('@')) {
                parent = word == "@" ? "" : std::string(word.substr(1)) + '/';
                if (codes) {
                    prefixes_[ascii_lower(parent)] = *codes;
                }
                continue;
            }
            const auto form =
                static_cast<Form>(std::ranges::find(form_names, form_name.value_or("text")) - form_names.begin());
            rules.push_back(usual_rule(word.empty() ? "" : parent + std::string(word), form));
            rules.back().first_number = from_one ? 1 : 0;
            if (codes) {
                const TableWords each = split(*codes, '|');
                rules.back().codes.assign(each.begin(), each.end());
            }
        }
        return true;
    }

    void add_spec(const std::vector<OptionInfo>& options) {
        for (const OptionInfo& option : options) {
            if (const auto listed = std::ranges::find(rules, option.path, &Rule::path); listed != rules.end()) {
                listed->default_text = option.default_value;
            } else if (option.kind != "list" && std::ranges::count(option.path, '[') <= 2) {
                rules.push_back(usual_rule(option.path, option.kind == "integer"      ? Form::Number
                                                        : option.kind == "connection" ? Form::Connection
                                                                                      : Form::Text));
            }
        }
    }

private:
    Rule usual_rule(const std::string& path, Form form) const {
        if (form == Form::Connection) {
            using Codes = std::vector<std::string>;
            return {path, is_entry_ ? Codes{"id_database", "connection"} : Codes{"id_connection"}, form};
        }
        const std::string parent = path.substr(0, path.rfind('/') + 1);
        const std::string tag = path.substr(parent.size(), path.find_first_of("[{", parent.size()) - parent.size());
        std::string prefix;
        if (const auto listed = prefixes_.find(ascii_lower(parent)); listed != prefixes_.end()) {
            prefix = listed->second;
        } else if (parent.ends_with("[]/")) {
            const std::string list = parent.substr(0, parent.size() - 3);
            prefix = list.substr(list.rfind('/') + 1) + '_';
        }
        const std::string code = tag.starts_with(prefix) ? tag : prefix + tag;
        return {path, {std::ranges::count(path, '[') > 1 ? code + "_{}" : code}, form};
    }

    bool is_entry_;
    std::map<std::string, std::string> prefixes_;
};

/// All log tables have the same settings, under codes that begin with the table's own.
void add_log_table(std::vector<Rule>& rules, std::string_view path, std::string_view code) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> settings{{
        {"connection", "_LOG_TABLE_CONNECTION_NAME"},
        {"schema", "_LOG_TABLE_SCHEMA_NAME"},
        {"table", "_LOG_TABLE_TABLE_NAME"},
        {"timeout_days", "_LOG_TABLE_TIMEOUT_IN_DAYS"},
        {"interval", "LOG_TABLE_INTERVAL"},
        {"size_limit_lines", "LOG_TABLE_SIZE_LIMIT"},
        {"field[]/id", "_LOG_TABLE_FIELD_ID{}"},
        {"field[]/name", "_LOG_TABLE_FIELD_NAME{}"},
        {"field[]/enabled", "_LOG_TABLE_FIELD_ENABLED{}"},
        {"field[]/subject", "_LOG_TABLE_FIELD_SUBJECT{}"},
    }};
    for (const auto& [element, ending] : settings) {
        rules.push_back({fmt::format("{}-log-table/{}", path, element), {fmt::format("{}{}", code, ending)}});
    }
}

} // namespace

template <class Types>
const AttributeMap* AttributeMaps::of_type(const Types& types, std::string_view kind, std::string_view type) {
    const auto* const listed = types.find(trimmed(type));
    const std::string name = fmt::format("{}/{}", kind, listed ? listed->id() : trimmed(type));
    if (const auto made = made_.find(name); made != made_.end()) {
        return &made->second;
    }
    RuleList list(kind);
    list.add_line(std::string(kind));
    const bool is_in_table = list.add_line(name);
    if (listed) {
        list.add_spec(list_options(listed->type));
    } else if (!is_in_table) {
        return nullptr;
    }
    return &made_.try_emplace(name, std::move(list.rules), is_in_table).first->second;
}

const AttributeMap* AttributeMaps::of_step(std::string_view type) {
    return of_type(registry_, "step", type);
}

const AttributeMap* AttributeMaps::of_entry(std::string_view type) {
    return of_type(registry_.job_entries, "entry", type);
}

const AttributeMap& AttributeMaps::of_document(const std::string& kind) {
    if (!made_.contains(kind)) {
        using Tables = std::vector<std::pair<std::string_view, std::string_view>>;
        const Tables of_job{{"job", "JOB"}, {"jobentry", "JOB_ENTRY"}, {"channel", "CHANNEL"}};
        const Tables of_transformation{{"info/log/trans", "TRANS"},
                                       {"info/log/perf", "PERFORMANCE"},
                                       {"info/log/channel", "CHANNEL"},
                                       {"info/log/step", "STEP"},
                                       {"info/log/metrics", "METRICS"}};
        RuleList list(kind);
        list.add_line(kind);
        for (const auto& [path, code] : kind == "job" ? of_job : of_transformation) {
            add_log_table(list.rules, path, code);
        }
        made_.try_emplace(kind, std::move(list.rules), true);
    }
    return made_.at(kind);
}

const AttributeMap& AttributeMaps::of_transformation() {
    return of_document("transformation");
}

const AttributeMap& AttributeMaps::of_job() {
    return of_document("job");
}

} // namespace lather
