#include "cli/command.hpp"
#include "engine/base/cancellation.hpp"
#include "engine/base/text.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/io/printable.hpp"
#include "engine/step/reference.hpp"
#include "steps/builtin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace lather {
namespace {

/// What the reference says of a step type or a job entry type.
struct Topic {
    std::string_view id;
    StepInfo info;
    std::vector<OptionInfo> options;
};

template <class Listed> Topic topic_of(const Listed& listed) {
    return {listed.id(), listed.type.info, list_options(listed.type)};
}

using Category = std::pair<std::string_view, std::vector<Topic>>;

/// In the registry's order, each with its types by id.
std::vector<Category> categories_of(const Registry& registry) {
    std::vector<Category> categories;
    const auto add = [&](const auto& listed) {
        const auto known = std::ranges::find(categories, listed.category, &Category::first);
        auto& topics =
            (known == categories.end() ? categories.emplace_back(Category{listed.category, {}}) : *known).second;
        topics.insert(std::ranges::upper_bound(topics, listed.id(), {}, &Topic::id), topic_of(listed));
    };
    std::ranges::for_each(registry.all(), add);
    std::ranges::for_each(registry.job_entries.all(), add);
    return categories;
}

/// A step and an entry may have ids that differ only in case, such as Abort and ABORT.
Topic topic_named(const Registry& registry, std::string_view id) {
    const auto* const entry = registry.job_entries.find(id);
    const auto* const step = registry.find(id);
    return entry && (!step || (entry->id() == id && step->id() != id)) ? topic_of(*entry) : topic_of(registry.at(id));
}

std::string plain_page(const Topic& topic) {
    const StepInfo& info = topic.info;
    std::string page = fmt::format("{}: {}\n\n{}\n", topic.id, info.title, info.summary);
    page += info.notes.empty() ? "" : fmt::format("\n{}\n", trimmed(info.notes));
    for (const OptionInfo& option : topic.options) {
        const std::string by_default =
            option.default_value.empty() ? "" : "; default " + printable(option.default_value);
        page += option.supported
                    ? fmt::format("\n  {}  ({}{})\n      {}", option.path, option.kind, by_default, option.help)
                    : fmt::format("\n  {}  (refused)\n      Lather does not support {}.", option.path, option.help);
    }
    return page + '\n';
}

std::string table_cell(std::string_view text) {
    std::string cell;
    for (const char character : printable(text)) {
        cell += character == '|' ? "\\|" : std::string(1, character);
    }
    return cell;
}

std::string markdown_section(const Topic& topic) {
    const StepInfo& info = topic.info;
    std::string section = fmt::format("\n## {}\n\n**{}.** {}\n", topic.id, info.title, info.summary);
    section += info.notes.empty() ? "" : fmt::format("\n{}\n", trimmed(info.notes));
    const char* heading = "\n| Option | Kind | Default | Meaning |\n| --- | --- | --- | --- |\n";
    for (const OptionInfo& option : topic.options) {
        section +=
            fmt::format("{}| `{}` | {} | {} | {} |\n", std::exchange(heading, ""), option.path,
                        option.supported ? table_cell(option.kind) : "refused",
                        option.default_value.empty() ? "" : "`" + table_cell(option.default_value) + "`",
                        table_cell(option.supported ? option.help : "Lather does not support " + option.help + "."));
    }
    return section;
}

std::string page_name(std::string_view category) {
    std::string name = ascii_lower(category);
    std::replace(name.begin(), name.end(), ' ', '-');
    std::erase_if(name, [](char character) { return character == ',' || character == ':'; });
    return name + ".md";
}

/// The text of each page, by file name.
std::map<std::string, std::string> markdown_pages(const Registry& registry) {
    constexpr std::string_view origin =
        "<!-- Written by `lather steps --markdown docs/steps` from the steps' specs. -->\n";
    std::map<std::string, std::string> pages;
    std::string& index = pages["README.md"] =
        fmt::format("{}# Step reference\n\nAn option is a path under the `<step>` or `<entry>` element, and `[]` marks "
                    "an element that repeats. "
                    "Flags, numbers, choices, locations and passwords all take variables; an unset one is refused.\n",
                    origin);
    for (const auto& [category, types] : categories_of(registry)) {
        std::string& page = pages[page_name(category)] = fmt::format("{}# {}\n", origin, category);
        index += fmt::format("\n## {}\n\n| Type | What it does |\n| --- | --- |\n", category);
        for (const Topic& topic : types) {
            index += fmt::format("| [{}]({}#{}) | {} |\n", topic.id, page_name(category), ascii_lower(topic.id),
                                 table_cell(topic.info.summary));
            page += markdown_section(topic);
        }
    }
    return pages;
}

class StepsCommand final : public Command {
public:
    void describe(Arguments& arguments) override {
        arguments.optional("TYPE", type_, "The step type or job entry type to describe, with all its options.");
        arguments.optional("--markdown", folder_, "Writes the whole reference into this folder instead.");
    }

    int run(const Cancellation& stop) override {
        if (!folder_.empty()) {
            write_pages(stop);
        } else if (!type_.empty()) {
            fmt::print("{}", plain_page(topic_named(builtin_steps(), type_)));
        } else {
            for (const auto& [category, types] : categories_of(builtin_steps())) {
                fmt::print("{}\n", category);
                for (const Topic& topic : types) {
                    fmt::print("  {:27} {}\n", topic.id, topic.info.summary);
                }
            }
        }
        return 0;
    }

private:
    void write_pages(const Cancellation& stop) const {
        FileJournal journal(stop);
        for (const auto& [name, text] : markdown_pages(builtin_steps())) {
            const std::string path = fmt::format("{}/{}", folder_, name);
            journal.create_parent_folder(path);
            const auto file = journal.open(path, FileJournal::Mode::Replace);
            file->write(text);
            file->finish();
        }
        journal.commit();
    }

    std::string type_;
    std::string folder_;
};

} // namespace

CommandType steps_command() {
    return {"steps", "Lists the types of steps and job entries, or describes one.", std::make_unique<StepsCommand>()};
}

} // namespace lather
