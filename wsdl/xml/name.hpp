#pragma once

#include <string>
#include <string_view>

namespace lather::xml {

inline constexpr std::string_view xml_namespace = "http://www.w3.org/XML/1998/namespace";
inline constexpr std::string_view schema_namespace = "http://www.w3.org/2001/XMLSchema";
inline constexpr std::string_view instance_namespace = "http://www.w3.org/2001/XMLSchema-instance";
inline constexpr std::string_view soap11_namespace = "http://schemas.xmlsoap.org/soap/envelope/";
inline constexpr std::string_view soap12_namespace = "http://www.w3.org/2003/05/soap-envelope";
inline constexpr std::string_view soap11_encoding_namespace = "http://schemas.xmlsoap.org/soap/encoding/";
inline constexpr std::string_view soap12_encoding_namespace = "http://www.w3.org/2003/05/soap-encoding";

/// A qualified name.
struct Name {
    std::string space;
    std::string local;

    bool empty() const { return local.empty(); }
    /// "{space}local", or the local name alone.
    std::string to_string() const { return space.empty() ? local : "{" + space + "}" + local; }

    bool operator==(const Name&) const = default;
    bool operator<(const Name& other) const { return local != other.local ? local < other.local : space < other.space; }
};

/// What follows the prefix, if there is one.
constexpr std::string_view local_part(std::string_view qualified) {
    return qualified.substr(qualified.find(':') + 1);
}

constexpr std::string_view prefix_part(std::string_view qualified) {
    const std::size_t colon = qualified.find(':');
    return qualified.substr(0, colon == std::string_view::npos ? 0 : colon);
}

} // namespace lather::xml
