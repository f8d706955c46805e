#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace lather {

/// Kettle's levels, from silent to most talkative.
enum class LogLevel { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

class LogCopy;

/// Writes lines under one subject, such as "Sort rows.0". Cheap to copy, and safe on any thread.
/// The level belongs to the log, so runs in one process may differ; where lines go is in log_setup.hpp.
class Log {
public:
    explicit Log(std::string subject, LogLevel level = LogLevel::Basic) : subject_(std::move(subject)), level_(level) {}

    /// The same log under another subject.
    Log about(std::string subject) const;
    Log at_level(LogLevel level) const;
    /// The same log, whose lines go to `copy` too.
    Log copied_to(std::shared_ptr<LogCopy> copy) const;

    LogLevel level() const { return level_; }
    bool shows(LogLevel level) const { return level != LogLevel::Nothing && level <= level_; }
    void write(LogLevel level, std::string_view message) const;

    void error(std::string_view message) const { write(LogLevel::Error, message); }
    void warning(std::string_view message) const;
    void basic(std::string_view message) const { write(LogLevel::Basic, message); }
    void detailed(std::string_view message) const { write(LogLevel::Detailed, message); }
    void debug(std::string_view message) const { write(LogLevel::Debug, message); }

private:
    struct Link;

    std::string subject_;
    LogLevel level_;
    std::shared_ptr<const Link> copies_;
};

} // namespace lather
