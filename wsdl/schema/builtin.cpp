#include "wsdl/schema/builtin.hpp"

#include "engine/base/text.hpp"

#include <map>

namespace lather::wsdl {
namespace {

struct ScalarGroup {
    std::string_view names;
    Type type;
    int length = -1;
    int precision = -1;
};

constexpr ScalarGroup scalar_groups[] = {
    {"string normalizedString token language Name NCName NMTOKEN NMTOKENS ID IDREF IDREFS ENTITY ENTITIES QName "
     "NOTATION anyURI anySimpleType time duration gYear gYearMonth gMonth gMonthDay gDay",
     Type::String},
    {"boolean", Type::Boolean},
    {"byte unsignedByte", Type::Integer, 3, 0},
    {"short unsignedShort", Type::Integer, 5, 0},
    {"int unsignedInt", Type::Integer, 10, 0},
    {"long", Type::Integer, 19, 0},
    {"unsignedLong", Type::BigNumber, 20, 0},
    {"integer positiveInteger negativeInteger nonPositiveInteger nonNegativeInteger", Type::BigNumber, -1, 0},
    {"decimal", Type::BigNumber},
    {"float double", Type::Number},
    {"date", Type::Date},
    {"dateTime dateTimeStamp", Type::Timestamp},
    {"base64Binary base64 hexBinary", Type::Binary},
};

using Contents = std::map<std::string_view, Content>;

Contents make_contents() {
    Contents contents;
    const auto add = [&](std::string_view space, std::string_view name) -> Content& {
        return contents[name] = {.name = {std::string(space), std::string(name)}};
    };
    for (const ScalarGroup& group : scalar_groups) {
        for (const std::string_view name : split(group.names, ' ')) {
            add(xml::schema_namespace, name).text = Scalar{name, group.type, group.length, group.precision};
        }
    }
    Content& any = add(xml::schema_namespace, "anyType");
    any.open = true;
    add(xml::soap11_encoding_namespace, "Struct").open = true;
    Content& array = add(xml::soap11_encoding_namespace, "Array");
    array.array = true;
    array.members.push_back({.name = {"", "item"}, .content = &any, .repeated = true, .nillable = true});
    return contents;
}

} // namespace

const Content* builtin_content(std::string_view local) {
    static const Contents contents = make_contents();
    const auto found = contents.find(local);
    return found == contents.end() ? nullptr : &found->second;
}

const Content& any_content() {
    return *builtin_content("anyType");
}

const Content& string_content() {
    return *builtin_content("string");
}

bool is_builtin_namespace(std::string_view space) {
    // Old services name the drafts of 1999 and 2000.
    return (space.starts_with("http://www.w3.org/") && space.ends_with("/XMLSchema")) ||
           space == xml::soap11_encoding_namespace || space == xml::soap12_encoding_namespace;
}

bool is_standard_address(std::string_view address) {
    const std::size_t scheme = address.find("://");
    const std::string_view rest = scheme == std::string_view::npos ? "" : address.substr(scheme + 3);
    return rest.starts_with("www.w3.org/") || rest.starts_with("schemas.xmlsoap.org/");
}

} // namespace lather::wsdl
