#include "engine/document/document.hpp"

#include "engine/base/descriptor.hpp"

namespace lather {

Node load_document(const std::string& path) {
    const std::string bytes = read_file(path);
    const std::size_t first = bytes.find_first_of("<{[");
    return first != std::string::npos && bytes[first] != '<' ? parse_json_document(bytes, path)
                                                             : parse_xml_document(bytes, path);
}

} // namespace lather
