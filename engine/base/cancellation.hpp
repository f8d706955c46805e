#pragma once

#include <cstdint>
#include <memory>

namespace lather {

/// A request to stop, shared by its copies. Every member is safe on any thread.
/// Blocking calls either poll descriptor() beside their own, or look at requested() ten times a second.
class Cancellation {
public:
    Cancellation();

    /// Safe in a signal handler too.
    void request() const noexcept;
    bool requested() const noexcept;
    /// Throws Cancelled once a stop was requested.
    void check() const;
    /// Throws Cancelled as soon as a stop is requested.
    void sleep(std::int64_t milliseconds) const;
    /// Becomes readable, and stays so, when a stop is requested.
    int descriptor() const noexcept;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace lather
