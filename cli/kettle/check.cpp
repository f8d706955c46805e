#include "cli/kettle/run_arguments.hpp"
#include "engine/base/text.hpp"
#include "engine/io/path_map.hpp"
#include "engine/io/printable.hpp"
#include "engine/job/job_run.hpp"
#include "steps/builtin.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace lather {
namespace {

namespace fs = std::filesystem;

struct Verdict {
    std::string path;
    std::vector<Problem> problems;

    bool runnable() const {
        return std::all_of(problems.begin(), problems.end(), [](const Problem& problem) { return problem.is_warning; });
    }
};

bool is_kettle_file(const fs::path& path) {
    const std::string name = ascii_lower(path.filename().string());
    return name.ends_with(".ktr") || name.ends_with(".kjb") || name.ends_with(".ktr.json") ||
           name.ends_with(".kjb.json");
}

std::vector<std::string> files_under(const std::string& path) {
    if (!fs::exists(path)) {
        throw Error("there is no file or folder " + path);
    }
    if (!fs::is_directory(path)) {
        return {path};
    }
    std::vector<std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        if (is_kettle_file(entry.path()) && !entry.is_directory()) {
            files.push_back(entry.path());
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

/// For a file that does not load, whose message begins "FILE:LINE: ".
Problem load_problem(const std::string& path, std::string_view message) {
    if (message.starts_with(path + ":")) {
        const std::string_view rest = message.substr(path.size() + 1);
        if (const auto line = parse_whole_number(rest.substr(0, rest.find(':')))) {
            return {.message = std::string(trimmed(rest.substr(rest.find(':') + 1))), .line = static_cast<int>(*line)};
        }
    }
    return {std::string(message)};
}

std::vector<Problem> problems_of(const std::string& path, const RunOptions& options) {
    try {
        const StoredDocument stored = load_stored(path);
        return kind_of(stored) == DocumentKind::Job ? check_job(Job(stored), builtin_steps(), options)
                                                    : Run::check(Transformation(stored), builtin_steps(), options);
    } catch (const Refusal& refusal) {
        return {refusal.problem};
    } catch (const Error& error) {
        return {load_problem(path, error.what())};
    }
}

/// What Lather lacks, with the number of files that need it: the most needed first.
std::vector<std::pair<std::string, int>> most_missed(const std::vector<Verdict>& verdicts) {
    std::map<std::string, int> counts;
    for (const Verdict& verdict : verdicts) {
        std::set<std::string> seen{""};
        for (const Problem& problem : verdict.problems) {
            if (seen.insert(problem.lacking).second) {
                ++counts[problem.lacking];
            }
        }
    }
    std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    return ranked;
}

void print_json(const std::vector<Verdict>& verdicts) {
    using Json = nlohmann::ordered_json;
    Json report{{"files", Json::array()}, {"missing", Json::array()}};
    for (const Verdict& verdict : verdicts) {
        Json problems = Json::array();
        for (const Problem& problem : verdict.problems) {
            problems.push_back({{"severity", problem.is_warning ? "warning" : "error"},
                                {"file", problem.file.empty() ? verdict.path : problem.file},
                                {"step", problem.step.empty() ? Json() : Json(problem.step)},
                                {"line", problem.line > 0 ? Json(problem.line) : Json()},
                                {"message", problem.message}});
        }
        report["files"].push_back({{"path", verdict.path}, {"runnable", verdict.runnable()}, {"problems", problems}});
    }
    for (const auto& [feature, files] : most_missed(verdicts)) {
        report["missing"].push_back({{"feature", feature}, {"files", files}});
    }
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_text(const std::vector<Verdict>& verdicts) {
    for (const Verdict& verdict : verdicts) {
        fmt::print("{:4}  {}\n", verdict.runnable() ? "ok" : "FAIL", printable(verdict.path));
        for (const Problem& problem : verdict.problems) {
            fmt::print("      {}: {}\n", problem.is_warning ? "warning" : "error",
                       printable(problem.describe(verdict.path)));
        }
    }
    const auto runnable =
        std::count_if(verdicts.begin(), verdicts.end(), [](const Verdict& each) { return each.runnable(); });
    fmt::print("\n{} of {} files will run.\n", runnable, verdicts.size());
    const char* heading = "What is missing most, and in how many files:\n";
    for (const auto& [feature, files] : most_missed(verdicts)) {
        fmt::print("{}{:6}  {}\n", std::exchange(heading, ""), files, printable(feature));
    }
}

class CheckCommand final : public Command {
public:
    void describe(Arguments& arguments) override {
        arguments.required("PATH", paths_, "Kettle files, or folders to search for them.");
        arguments.optional("-p,--param", parameters_, "The value of a named parameter, in the files that declare it.");
        arguments.optional("--var", variables_, "A variable, on top of those in kettle.properties.");
        arguments.optional("--map-path", path_mappings_, map_path_help);
        arguments.choice("--format", format_, {"text", "json"}, "How to print the report.");
    }

    int run(const Cancellation& stop) override {
        std::ranges::for_each(path_mappings_, add_path_mappings);
        const RunOptions options{
            .variables = variables_with(variables_), .parameters = parameters_, .level = LogLevel::Nothing};
        std::vector<Verdict> verdicts;
        for (const std::string& path : paths_) {
            for (const std::string& file : files_under(path)) {
                stop.check();
                verdicts.push_back({file, problems_of(file, options)});
            }
        }
        if (verdicts.empty()) {
            throw Error("there is no .ktr or .kjb file in " + join(paths_, ", "));
        }
        (format_ == "json" ? print_json : print_text)(verdicts);
        return std::all_of(verdicts.begin(), verdicts.end(), [](const Verdict& each) { return each.runnable(); }) ? 0
                                                                                                                  : 1;
    }

private:
    std::vector<std::string> paths_;
    std::vector<std::string> path_mappings_;
    Assignments parameters_;
    Assignments variables_;
    std::string format_ = "text";
};

} // namespace

CommandType check_command() {
    return {"check", "Says which Kettle files will run, and what is at fault in the rest. It connects to nothing.",
            std::make_unique<CheckCommand>()};
}

} // namespace lather
