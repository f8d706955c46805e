#include "engine/value/type.hpp"

#include "engine/base/text.hpp"

#include <array>

namespace lather {
namespace {

/// Indexed by Kettle's type number. 7 is a serialised Java object, which only Java can hold.
constexpr std::array<std::string_view, 11> names = {"None",    "Number",    "String",          "Date",
                                                    "Boolean", "Integer",   "BigNumber",       "",
                                                    "Binary",  "Timestamp", "Internet Address"};

} // namespace

std::string_view type_name(Type type) {
    return names.at(static_cast<std::size_t>(type));
}

std::optional<Type> type_named(std::string_view name) {
    if (name.empty() || name == "-") {
        return Type::None;
    }
    for (std::size_t number = 0; number < names.size(); ++number) {
        if (same_name(name, names[number])) {
            return static_cast<Type>(number);
        }
    }
    return std::nullopt;
}

} // namespace lather
