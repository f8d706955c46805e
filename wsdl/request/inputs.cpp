#include "wsdl/request/inputs.hpp"

#include <algorithm>

namespace lather::wsdl {
namespace {

constexpr std::size_t most_inputs = 500;
constexpr std::size_t most_levels = 12;

struct Lister {
    std::size_t levels = 0;
    std::vector<InputValue> inputs;
    std::vector<const Content*> trail;

    void add_members(const Content& content, const std::string& prefix, bool required) {
        trail.push_back(&content);
        if (!content.derived.empty()) {
            InputValue& type = inputs.emplace_back(InputValue{prefix + "@xsi:type", "string"});
            for (const Content* const derived : content.derived) {
                type.choices.push_back(derived->name.local);
            }
        }
        for (const Member& member : content.members) {
            if (levels == 1 || inputs.size() <= most_inputs) {
                add(member, prefix + (member.attribute ? "@" : "") + member.name.local + (member.repeated ? "[]" : ""),
                    required && member.required && !member.nillable && !member.fixed);
            }
        }
        if (content.open) {
            inputs.push_back({prefix + "*", "any"});
        }
        trail.pop_back();
    }

    void add(const Member& member, const std::string& path, bool required) {
        const Content& content = *member.content;
        const bool listed = (!content.members.empty() || !content.derived.empty()) && trail.size() < levels &&
                            std::ranges::count(trail, &content) == 0;
        if (content.text) {
            inputs.push_back({path, std::string(content.text->builtin), required, content.text->choices});
        } else if (!listed) {
            inputs.push_back({path, content.name.empty() ? "structure" : content.name.local, required});
        }
        if (listed) {
            add_members(content, path + ".", required);
        }
    }
};

} // namespace

std::vector<InputValue> list_inputs(const Operation& operation) {
    for (std::size_t levels = most_levels;; --levels) {
        Lister lister{levels};
        lister.add_members(operation.input.body, "", true);
        lister.add_members(operation.input.headers, "header:", false);
        if (levels == 1 || lister.inputs.size() <= most_inputs) {
            return std::move(lister.inputs);
        }
    }
}

} // namespace lather::wsdl
