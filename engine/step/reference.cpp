#include "engine/step/reference.hpp"

#include "engine/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lather {
namespace {

std::string kind_name(Spec::Kind kind) {
    switch (kind) {
    case Spec::Kind::Expanded:
        return "text with variables";
    case Spec::Kind::Location:
        return "location";
    case Spec::Kind::Secret:
        return "password";
    case Spec::Kind::Field:
        return "field";
    case Spec::Kind::SourceStep:
    case Spec::Kind::TargetStep:
        return "step";
    case Spec::Kind::Connection:
        return "connection";
    default:
        return "text";
    }
}

class OptionLister final : public Spec {
public:
    void text(Text path, std::string& value, Text help, Kind kind) override {
        if (help.empty() && !levels_.empty() && levels_.back().item_type) {
            options.pop_back(); // a list of plain texts is one line, with the list's help
            help = levels_.back().help;
        }
        add(path, kind_name(kind), value, help);
    }
    void flag(Text path, bool& value, Text help) override { add(path, "Y or N", value ? "Y" : "N", help); }
    void integer(Text path, std::int64_t& value, Text help) override {
        add(path, "integer", std::to_string(value), help);
    }
    void integer(Text path, int& value, Text help) override { add(path, "integer", std::to_string(value), help); }
    void number(Text path, double& value, Text help) override { add(path, "number", fmt::format("{}", value), help); }
    void unsupported(Text path, Text feature) override {
        options.push_back({full_path(path), {}, {}, std::string(feature), false});
    }

    std::vector<OptionInfo> options;

private:
    struct Level {
        std::string path;
        const std::type_info* item_type; ///< null for a group
        Text help;
    };

    void numbered_choice(Text path, int& value, std::span<const Choice<int>> choices, Text help) override {
        std::set<int> seen;
        std::vector<std::string> spellings;
        std::string chosen;
        for (const Choice<int>& choice : choices) {
            if (seen.insert(choice.value).second) {
                spellings.emplace_back(choice.spelling);
                chosen = choice.value == value ? choice.spelling : chosen;
            }
        }
        add(path, "one of " + join(spellings, ", "), chosen, help);
    }

    std::size_t enter_list(Text path, const std::type_info& item_type, std::size_t /*held*/, Text help) override {
        const bool nests_itself = std::any_of(levels_.begin(), levels_.end(), [&](const Level& level) {
            return level.item_type && *level.item_type == item_type;
        });
        levels_.push_back({full_path(path) + "[]", &item_type, help});
        options.push_back({levels_.back().path, "list", {}, std::string(help)});
        return nests_itself ? 0 : 1;
    }
    void next_item() override {}
    void enter_group(Text path) override { levels_.push_back({full_path(path), nullptr, {}}); }
    void leave() override { levels_.pop_back(); }

    std::string full_path(Text path) const {
        std::string own(path.substr(0, path.find('|')));
        if (levels_.empty() || levels_.back().path == ".") {
            return own;
        }
        return own == "." ? levels_.back().path : levels_.back().path + "/" + own;
    }

    void add(Text path, std::string kind, std::string default_value, Text help) {
        options.push_back({full_path(path), std::move(kind), std::move(default_value), std::string(help)});
    }

    std::vector<Level> levels_;
};

template <class Options> std::vector<OptionInfo> listed(Options& options) {
    OptionLister lister;
    options.describe(lister);
    return std::move(lister.options);
}

} // namespace

std::vector<OptionInfo> list_options(const StepType& type) {
    return listed(*type.make_options());
}

std::vector<OptionInfo> list_options(const EntryType& type) {
    return listed(*type.make_options());
}

} // namespace lather
