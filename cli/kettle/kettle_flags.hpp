#pragma once

#include "cli/command.hpp"

#include <map>
#include <span>

namespace lather {

/// A command line as Pan and Kitchen read it: a flag starts with - or /, and its value follows =, : or a space.
class KettleFlags {
public:
    /// Any other word is a positional argument. Throws Error for a flag that lacks its value.
    KettleFlags(std::span<const std::string> words, std::span<const std::string_view> with_value,
                std::span<const std::string_view> switches);

    /// Empty if the flag was not given.
    std::string value(std::string_view flag) const;
    bool is_on(std::string_view flag) const;
    const Assignments& parameters() const { return parameters_; }
    const std::vector<std::string>& arguments() const { return arguments_; }

private:
    std::map<std::string, std::string, std::less<>> values_;
    Assignments parameters_;
    std::vector<std::string> arguments_;
};

} // namespace lather
