// Into and out of a repository: as single files, as folders, or as the one XML file that Kettle exports.
#pragma once

#include "engine/repository/repository.hpp"

namespace lather {

/// A folder's objects lie where their files do, and are named after them. The others say their directory and name.
std::vector<IncomingObject> read_for_import(const std::string& path);

struct ExportOutcome {
    std::size_t written = 0;
    std::vector<std::string> refusals; ///< one for each object that is left out
};

/// `directory` and all below it.
ExportOutcome export_to_file(Repository& repository, std::string_view directory, const std::string& path,
                             const Cancellation& stop);
ExportOutcome export_to_folder(Repository& repository, std::string_view directory, const std::string& path,
                               bool replace, const Cancellation& stop);

} // namespace lather
