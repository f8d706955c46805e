#pragma once

#include "steps/entries/file_options.hpp"

namespace lather {

/// A file, or a folder and a wildcard for the names in it.
struct FileLine {
    std::string name;
    std::string wildcard;
    std::string destination;
};

/// The files that an entry lists in its options, or takes from the result rows.
struct FileLines {
    enum class Columns { Name, NameAndWildcard, Transfer };

    bool from_rows = false;
    std::vector<FileLine> listed;

    void describe(Spec& spec, Columns columns);
    /// Names are as written, with their variables. Lines with no name are left out.
    std::vector<FileLine> read(Columns columns, const Result& result, const Environment& environment) const;
};

} // namespace lather
