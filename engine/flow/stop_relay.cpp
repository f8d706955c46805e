#include "engine/flow/stop_relay.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace lather {

StopRelay::StopRelay(ThreadPool& threads, const Cancellation& outside, std::function<void()> stop) : watcher_(threads) {
    watcher_.add([this, outside, stop = std::move(stop)] {
        std::array<pollfd, 2> events{{{outside.descriptor(), POLLIN, 0}, {over_.descriptor(), POLLIN, 0}}};
        TEMP_FAILURE_RETRY(poll(events.data(), events.size(), -1));
        if (outside.requested()) {
            stop();
        }
    });
}

} // namespace lather
