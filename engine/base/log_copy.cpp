#include "engine/base/log_copy.hpp"

#include "engine/base/error.hpp"

#include <fcntl.h>

namespace lather {

void LogText::add(std::string_view line) {
    constexpr std::size_t kept = std::size_t{1} << 20;
    const std::lock_guard lock(mutex_);
    if (text_.size() > 2 * kept) {
        text_.erase(0, text_.rfind('\n', text_.size() - kept) + 1);
    }
    text_ += line;
}

std::string LogText::text() const {
    const std::lock_guard lock(mutex_);
    return text_;
}

LogFile::LogFile(std::string path, bool append)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (append ? 0 : O_TRUNC), 0666)) {
    if (!file_) {
        throw system_failure("cannot write the log file " + path_);
    }
}

void LogFile::add(std::string_view line) {
    const std::lock_guard lock(mutex_);
    try {
        file_.write_all(line);
    } catch (const Error& error) {
        failure_ = error.what();
    }
}

void LogFile::require_written() const {
    const std::lock_guard lock(mutex_);
    if (!failure_.empty()) {
        throw Error("the log file " + path_ + ": " + failure_);
    }
}

} // namespace lather
