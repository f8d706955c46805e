#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace lather::gateway {

/// Who calls, and what they may do.
struct Identity {
    std::string name; ///< empty for a caller who gave no login
    std::vector<std::string> roles;
    /// What a row rule's $user.NAME stands for.
    std::map<std::string, std::vector<std::string>> attributes;
    std::vector<std::string> readable; ///< data sources, or "*"
    std::vector<std::string> writable;

    bool may_read(const std::string& source) const { return lists(readable, source); }
    bool may_write(const std::string& source) const { return lists(writable, source); }

    /// Whether `names` has this name, or "*".
    static bool lists(const std::vector<std::string>& names, const std::string& name) {
        return std::ranges::any_of(names, [&](const std::string& each) { return each == name || each == "*"; });
    }
};

} // namespace lather::gateway
