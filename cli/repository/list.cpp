// `lather repo ...`
#include "cli/commands.hpp"
#include "cli/kettle/run_arguments.hpp"
#include "engine/io/paths.hpp"
#include "engine/io/printable.hpp"
#include "engine/repository/repository_list.hpp"
#include "engine/repository/transfer.hpp"
#include "steps/builtin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace lather {
namespace {

constexpr std::string_view repository_help = "Its name in repositories.xml, or a URL such as jdbc:sqlite:etl.db.";

/// Kettle's first user, and that user's first password, are both "admin".
std::string or_admin(const char* variable) {
    const char* const value = std::getenv(variable);
    return value && *value ? value : "admin";
}

class RepositoryCommand : public Command {
protected:
    void describe_variables(Arguments& arguments) {
        arguments.optional("--var", variables_,
                           "A variable for repositories.xml, on top of those in kettle.properties.");
    }
    void describe_repository(Arguments& arguments) {
        arguments.required("REPOSITORY", name_, repository_help);
        describe_variables(arguments);
    }
    Repository& open(const Cancellation& stop) {
        repository_ = open_repository(name_, variables_with(variables_), builtin_steps(), stop);
        return *repository_;
    }
    DatabaseRepository& open_database(const Cancellation& stop) {
        auto* const database = dynamic_cast<DatabaseRepository*>(&open(stop));
        return database ? *database : throw Error("a file repository is only a folder, and has no tables");
    }

    std::string name_;

private:
    Assignments variables_;
    std::unique_ptr<Repository> repository_;
};

class InitCommand final : public RepositoryCommand {
public:
    void describe(Arguments& arguments) override { describe_repository(arguments); }

    int run(const Cancellation& stop) override {
        open_database(stop).create(or_admin("KETTLE_PASSWORD"));
        fmt::print("The repository is made, with the user admin.\n");
        return 0;
    }
};

class ListCommand final : public RepositoryCommand {
public:
    void describe(Arguments& arguments) override {
        arguments.optional("REPOSITORY", name_, repository_help);
        arguments.optional("--dir", directory_, "Lists only this directory and those below it.");
        describe_variables(arguments);
    }

    int run(const Cancellation& stop) override {
        if (name_.empty()) {
            for (const auto& [name, description] : listed_repositories()) {
                fmt::print("{}\t{}\n", printable(name), printable(description));
            }
            return 0;
        }
        for (const RepositoryObject& object : open(stop).contents().under(directory_)) {
            fmt::print("{}\n", printable(object.title()));
        }
        return 0;
    }

private:
    std::string directory_ = "/";
};

class ImportCommand final : public RepositoryCommand {
public:
    void describe(Arguments& arguments) override {
        describe_repository(arguments);
        arguments.required("PATH", paths_, "Kettle files, folders of them, or exports of whole repositories.");
        arguments.optional("--dir", options_.directory, "The directory to put them under.");
        arguments.flag("--replace", options_.replace, "Saves over transformations and jobs that exist.");
        arguments.choice("--connections", clash_, {"refuse", "keep", "replace"},
                         "What becomes of a stored connection that differs from the imported one of its name.");
    }

    int run(const Cancellation& stop) override {
        using Clash = SaveOptions::Clash;
        options_.shared = clash_ == "keep" ? Clash::Keep : clash_ == "replace" ? Clash::Replace : Clash::Refuse;
        options_.user = or_admin("KETTLE_USER");
        std::vector<IncomingObject> incoming;
        for (const std::string& path : paths_) {
            std::ranges::move(read_for_import(path), std::back_inserter(incoming));
        }
        const std::size_t count = incoming.size();
        Repository& repository = open(stop);
        for (const std::string& warning :
             within("nothing was saved", [&] { return repository.save(std::move(incoming), options_); })) {
            fmt::print(stderr, "warning: {}\n", printable(warning));
        }
        fmt::print("Imported {}.\n", count);
        return 0;
    }

private:
    std::vector<std::string> paths_;
    SaveOptions options_;
    std::string clash_ = "refuse";
};

class ExportCommand final : public RepositoryCommand {
public:
    void describe(Arguments& arguments) override {
        describe_repository(arguments);
        arguments.required("TARGET", target_, "A folder for .ktr and .kjb files, or one file whose name ends in .xml.");
        arguments.optional("--dir", directory_, "Exports only this directory and those below it.");
        arguments.flag("--replace", replace_, "Writes over files that exist.");
    }

    int run(const Cancellation& stop) override {
        const bool is_file = target_.ends_with(".xml");
        if (is_file && !replace_ && status_of(target_).is_file()) {
            throw Error(target_ + " exists: to write over it, give --replace");
        }
        const auto [written, refusals] = is_file ? export_to_file(open(stop), directory_, target_, stop)
                                                 : export_to_folder(open(stop), directory_, target_, replace_, stop);
        for (const std::string& refusal : refusals) {
            fmt::print(stderr, "left out: {}\n", printable(refusal));
        }
        fmt::print("Exported {} of {}.\n", written, written + refusals.size());
        return refusals.empty() ? 0 : 1;
    }

private:
    std::string target_;
    std::string directory_ = "/";
    bool replace_ = false;
};

class SyncTypesCommand final : public RepositoryCommand {
public:
    void describe(Arguments& arguments) override {
        describe_repository(arguments);
        arguments.flag("--dry-run", dry_run_, "Prints the SQL, and changes nothing.");
    }

    int run(const Cancellation& stop) override {
        const std::string script = open_database(stop).sync_types(dry_run_);
        fmt::print("{}", dry_run_ ? script : fmt::format("Added {}.\n", std::ranges::count(script, '\n')));
        return 0;
    }

private:
    bool dry_run_ = false;
};

} // namespace

void add_repository_commands(std::vector<CommandType>& commands) {
    commands.push_back(
        {"repo init", "Makes the tables of a Kettle database repository.", std::make_unique<InitCommand>()});
    commands.push_back({"repo list", "Lists the repositories, or what one holds.", std::make_unique<ListCommand>()});
    commands.push_back({"repo import", "Saves transformations and jobs in a repository: all, or none.",
                        std::make_unique<ImportCommand>()});
    commands.push_back(
        {"repo export", "Writes a repository's transformations and jobs as files.", std::make_unique<ExportCommand>()});
    commands.push_back({"repo sync-types", "Adds Lather's step, job entry and database types to a repository.",
                        std::make_unique<SyncTypesCommand>()});
}

} // namespace lather
