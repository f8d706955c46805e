#include "engine/step/option_writer.hpp"

#include "engine/base/password.hpp"
#include "engine/step/spec.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lather {
namespace {

/// The same text once its variables are expanded: `$[24]` is a dollar sign, and `$[25]` a per cent sign.
std::string without_variables(std::string_view text) {
    std::string escaped;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        escaped += pair == "${" || pair == "$[" ? "$[24]" : pair == "%%" ? "$[25]" : text.substr(at, 1);
    }
    return escaped;
}

class OptionWriter final : public Spec {
public:
    explicit OptionWriter(Node& step) : levels_{{&step}} {}

    void text(Text path, std::string& value, Text /*help*/, Kind kind) override {
        if (!value.empty()) {
            put(path, kind == Kind::Secret ? obscure_password(value)
                      : kind == Kind::Text ? value
                                           : without_variables(value));
        }
    }
    void flag(Text path, bool& value, Text /*help*/) override { put(path, value ? "Y" : "N"); }
    void integer(Text path, std::int64_t& value, Text /*help*/) override { put(path, std::to_string(value)); }
    void integer(Text path, int& value, Text /*help*/) override { put(path, std::to_string(value)); }
    void number(Text path, double& value, Text /*help*/) override { put(path, fmt::format("{}", value)); }
    void unsupported(Text /*path*/, Text /*feature*/) override {}

private:
    struct Level {
        Node* element = nullptr;
        Node* list_parent = nullptr;
        Text item_path;
    };

    void numbered_choice(Text path, int& value, std::span<const Choice<int>> choices, Text /*help*/) override {
        put(path, std::string(std::ranges::find(choices, value, &Choice<int>::value)->spelling));
    }
    std::size_t enter_list(Text path, const std::type_info& /*item_type*/, std::size_t held, Text /*help*/) override {
        levels_.push_back({nullptr, levels_.back().element, path});
        return held;
    }
    void next_item() override { levels_.back().element = &levels_.back().list_parent->add(levels_.back().item_path); }
    void enter_group(Text path) override { levels_.push_back({&levels_.back().element->add(path)}); }
    void leave() override { levels_.pop_back(); }

    void put(Text path, std::string text) {
        Node& element = *levels_.back().element;
        path = path.substr(0, path.find('|'));
        (path == "." ? element : element.add(path)).text = std::move(text);
    }

    std::vector<Level> levels_;
};

} // namespace

void write_options(Node& step, const std::function<void(Spec&)>& describe) {
    OptionWriter writer(step);
    describe(writer);
}

} // namespace lather
