// repositories.xml, in the current folder or else in Kettle's.
#pragma once

#include "engine/repository/repository.hpp"

namespace lather {

class Variables;

struct ListedRepository {
    std::string name;
    std::string description;
};

std::string repositories_file();
/// None if there is no such file.
std::vector<ListedRepository> listed_repositories();

/// By its name in the file, or by a JDBC URL. It does not connect yet.
std::unique_ptr<Repository> open_repository(std::string_view name, const Variables& variables, const Registry& registry,
                                            const Cancellation& stop);

} // namespace lather
