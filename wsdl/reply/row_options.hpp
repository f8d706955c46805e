#pragma once

#include "engine/value/type.hpp"

#include <string>
#include <vector>

namespace lather::wsdl {

struct ColumnChoice {
    std::string path;       ///< from the row, or else from the reply's root; "*" for all that are found
    std::string name;       ///< empty for the path
    Type type = Type::None; ///< None for the schema's
    bool as_xml = false;    ///< a structure is kept as XML, not as JSON
};

struct RowOptions {
    std::string rows;         ///< the path of the repeating element; empty to find it
    bool parents = false;     ///< whether each row repeats the single values around it
    bool expect_list = false; ///< whether the reply is known to be a list, as a page is
    std::vector<ColumnChoice> columns;
    bool no_columns = false;         ///< whether an empty list of columns means none, instead of all
    bool show_offsets = false;       ///< whether times that come with an offset get a mask that shows one
    std::vector<std::string> unwrap; ///< the paths of strings that hold XML or JSON
};

} // namespace lather::wsdl
