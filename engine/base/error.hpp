#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace lather {

/// A failure that a user can act on. The message names the cause, and gathers its place on the way up.
class Error : public std::exception {
public:
    explicit Error(std::string message) : message_(std::move(message)) {}

    const char* what() const noexcept override { return message_.c_str(); }

    /// Puts "place: " before the message.
    void add_context(std::string_view place);

private:
    std::string message_;
};

/// One value is bad. It fails its row, which an error hop may take, rather than the whole step.
class ValueError : public Error {
public:
    using Error::Error;
};

/// Unwinds work that was asked to stop. It is no Error, so no handler of failures swallows it.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "stopped"; }
};

/// Runs `work`, and names `place` in any Error that it throws.
template <class Work> decltype(auto) within(std::string_view place, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (Error& error) {
        error.add_context(place);
        throw;
    }
}

/// An Error that reads "`action`: " and the system's text for errno.
Error system_failure(std::string_view action);

} // namespace lather
