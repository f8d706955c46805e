#include "engine/repository/repository_list.hpp"

#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/database/connection_settings.hpp"
#include "engine/document/document.hpp"
#include "engine/io/paths.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

Node read_list() {
    const std::string file = repositories_file();
    return status_of(file).exists() ? load_document(file) : Node();
}

std::unique_ptr<Repository> open_listed(const Node& list, const Node& element, const Variables& variables,
                                        const Registry& registry, const Cancellation& stop) {
    const std::string_view type = trimmed(element.text_at("id"));
    if (type == "KettleFileRepository") {
        return open_file_repository(variables.expand_all(trimmed(element.text_at("base_directory"))),
                                    same_name(element.text_at("read_only"), "Y"));
    }
    if (!type.empty() && type != "KettleDatabaseRepository") {
        throw Error(fmt::format("Lather opens file and database repositories, and this is a {}: export it, and import "
                                "the export",
                                in_quotes(type)));
    }
    const Node& connection = find_connection(list, element.text_at("connection"));
    return open_database_repository(ConnectionSettings::from_kettle(connection, variables), registry, stop);
}

} // namespace

std::string repositories_file() {
    const std::string name = "repositories.xml";
    return status_of(name).is_file() ? absolute_path(name) : path_in(kettle_folder(), name);
}

std::vector<ListedRepository> listed_repositories() {
    const Node list = read_list();
    std::vector<ListedRepository> listed;
    for (const Node* const element : list.find_all("repository")) {
        listed.push_back({std::string(element->text_at("name")), std::string(element->text_at("description"))});
    }
    return listed;
}

std::unique_ptr<Repository> open_repository(std::string_view name, const Variables& variables, const Registry& registry,
                                            const Cancellation& stop) {
    if (name.starts_with("jdbc:")) {
        ConnectionSettings settings{.name = "repository"};
        settings.apply_jdbc_url(variables.expand_all(name));
        return open_database_repository(settings, registry, stop);
    }
    const Node list = read_list();
    std::vector<std::string> known;
    for (const Node* const element : list.find_all("repository")) {
        known.emplace_back(element->text_at("name"));
        if (same_name(known.back(), name)) {
            return within("repository " + in_quotes(name),
                          [&] { return open_listed(list, *element, variables, registry, stop); });
        }
    }
    throw Error(
        fmt::format("{} lists no repository {}{}", repositories_file(), in_quotes(name), suggest_names(name, known)));
}

} // namespace lather
