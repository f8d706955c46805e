#pragma once

#include "engine/base/descriptor.hpp"

#include <mutex>

namespace lather {

/// Gets a copy of each line that one run, or one job entry, logs.
class LogCopy {
public:
    virtual ~LogCopy() = default;

    /// A whole line, from its time to its line feed. It is called on any thread, and must not throw.
    virtual void add(std::string_view line) = 0;
};

/// Keeps the last lines: a megabyte of them at least.
class LogText final : public LogCopy {
public:
    void add(std::string_view line) override;
    std::string text() const;

private:
    mutable std::mutex mutex_;
    std::string text_;
};

class LogFile final : public LogCopy {
public:
    /// Throws Error.
    LogFile(std::string path, bool append);

    void add(std::string_view line) override;
    const std::string& path() const { return path_; }
    /// Throws if a line could not be written.
    void require_written() const;

private:
    std::string path_;
    Descriptor file_;
    mutable std::mutex mutex_;
    std::string failure_;
};

} // namespace lather
