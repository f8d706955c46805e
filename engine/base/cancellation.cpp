#include "engine/base/cancellation.hpp"

#include "engine/base/descriptor.hpp"
#include "engine/base/error.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <chrono>

namespace lather {

struct Cancellation::State {
    std::atomic<bool> requested = false;
    Descriptor event{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

Cancellation::Cancellation() : state_(std::make_shared<State>()) {
    if (!state_->event) {
        throw system_failure("cannot create an event");
    }
}

void Cancellation::request() const noexcept {
    if (!state_->requested.exchange(true)) {
        eventfd_write(descriptor(), 1);
    }
}

bool Cancellation::requested() const noexcept {
    return state_->requested;
}

void Cancellation::check() const {
    if (requested()) {
        throw Cancelled();
    }
}

void Cancellation::sleep(std::int64_t milliseconds) const {
    using namespace std::chrono;
    const auto start = steady_clock::now();
    for (std::int64_t left = milliseconds; left > 0 && !requested();) {
        constexpr std::int64_t longest_poll = 3'600'000;
        pollfd event{descriptor(), POLLIN, 0};
        poll(&event, 1, static_cast<int>(std::min(left, longest_poll)));
        left = milliseconds - duration_cast<std::chrono::milliseconds>(steady_clock::now() - start).count();
    }
    check();
}

int Cancellation::descriptor() const noexcept {
    return state_->event.get();
}

} // namespace lather
