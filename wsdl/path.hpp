#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lather::wsdl {

/// The place of a value in a message: `order.lines[2].@unit`, or `header:{urn:auth}Session.id`.
/// Slashes separate the steps instead of dots wherever there is one, for names that hold dots.
struct Path {
    struct Step {
        std::string name;
        std::optional<std::string> space; ///< in braces before the name
        bool attribute = false;           ///< @ before the name
        std::optional<std::size_t> index; ///< from 0, in brackets after the name
        bool each = false;                ///< empty brackets: the caller numbers the items
    };

    bool header = false;
    std::vector<Step> steps;

    /// Throws Error for a malformed path.
    static Path parse(std::string_view text);
    /// The names alone, with dots between.
    std::string to_string() const;
};

} // namespace lather::wsdl
