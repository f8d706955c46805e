#pragma once

#include <string_view>

namespace lather {

/// Gets a copy of each line that one run, or one job entry, logs.
class LogCopy {
public:
    virtual ~LogCopy() = default;

    /// A whole line, from its time to its line feed. It is called on any thread, and must not throw.
    virtual void add(std::string_view line) = 0;
};

} // namespace lather
