#pragma once

#include "engine/base/error.hpp"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lather {

class UnsetVariable : public Error {
public:
    using Error::Error;
};

/// Named texts that `${NAME}` and `%%NAME%%` stand for. Copies are cheap and independent.
class Variables {
public:
    /// What every run starts from: Java's usual system properties, -D options in Kettle's OPT, kettle.properties.
    static Variables of_this_machine();

    void set(std::string name, std::string value);
    std::optional<std::string> find(std::string_view name) const;
    /// Sorted by name.
    std::vector<std::pair<std::string, std::string>> all() const;
    /// Whether the variable is Y, yes or true in any case; `otherwise` when it is unset or empty.
    bool is_on(std::string_view name, bool otherwise = false) const;

    /// Replaces variables, and `$[41,42]` by those bytes. An unset variable stays as it is written.
    std::string expand(std::string_view text) const;
    /// For paths, URLs and logins: an unset `${NAME}` is looked for in the environment, or else throws UnsetVariable.
    std::string expand_all(std::string_view text) const;

private:
    struct Table;
    std::shared_ptr<Table> table_;
};

/// The entries of a Java properties file, in order.
std::vector<std::pair<std::string, std::string>> parse_properties(std::string_view text);

/// The folder of kettle.properties and shared.xml: .kettle under KETTLE_HOME, or else under HOME.
std::string kettle_folder();

} // namespace lather
