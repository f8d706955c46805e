#include "cli/kettle/repository_flags.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/io/paths.hpp"
#include "engine/io/printable.hpp"
#include "engine/repository/repository_list.hpp"
#include "engine/repository/transfer.hpp"
#include "steps/builtin.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace lather {

std::string RepositoryFlags::setting(const char* variable, std::string_view flag) const {
    const char* const value = std::getenv(variable);
    const std::string text = value && *value ? value : Variables::of_this_machine().find(variable).value_or("");
    return text.empty() ? flags_.value(flag) : text;
}

std::string RepositoryFlags::name() const {
    return flags_.is_on("norep") ? "" : setting("KETTLE_REPOSITORY", "rep");
}

void RepositoryFlags::connect(const Log& log, const Cancellation& stop) {
    if (const std::string named = name(); !named.empty()) {
        log.about("RepositoriesMeta").basic("Reading repositories XML file: " + repositories_file());
        repository_ = open_repository(named, Variables::of_this_machine(), builtin_steps(), stop);
        repository_->log_in(setting("KETTLE_USER", "user"), setting("KETTLE_PASSWORD", "pass"));
    }
}

std::optional<StoredDocument> RepositoryFlags::named_document() const {
    const std::string name = flags_.value(kind_ == DocumentKind::Job ? "job" : "trans");
    if (!repository_ || name.empty()) {
        return std::nullopt;
    }
    return repository_->find(
        kind_, {.method = ChildReference::Method::Name, .directory = flags_.value("dir"), .name = name}, {});
}

bool RepositoryFlags::list_or_export(const Cancellation& stop) const {
    if (flags_.is_on("listrep")) {
        int number = 0;
        for (const auto& [name, description] : listed_repositories()) {
            fmt::print("#{} : {} [{}]\n", ++number, printable(name), printable(description));
        }
    }
    const bool lists_objects = flags_.is_on("listtrans") || flags_.is_on("listjobs");
    const std::string export_file = flags_.value("exprep");
    if (!repository_ || (!lists_objects && !flags_.is_on("listdir") && export_file.empty())) {
        return flags_.is_on("listrep");
    }
    const RepositoryContents contents = repository_->contents();
    const std::string& directory = contents.directory(flags_.value("dir"));
    if (lists_objects) {
        for (const RepositoryObject& object : contents.under(directory)) {
            if (object.kind == kind_ && object.directory == directory) {
                fmt::print("{}\n", printable(object.name));
            }
        }
    } else if (flags_.is_on("listdir")) {
        for (const std::string& each : contents.directories) {
            if (each != "/" && repository_path(each + "/..") == directory) {
                fmt::print("{}\n", printable(base_name(each)));
            }
        }
    } else if (const ExportOutcome outcome = export_to_file(*repository_, directory, absolute_path(export_file), stop);
               !outcome.refusals.empty()) {
        throw Error("the export leaves out " + join(outcome.refusals, "\nand "));
    }
    return true;
}

} // namespace lather
