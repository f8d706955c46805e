#include "cli/secret.hpp"

#include "engine/base/error.hpp"
#include "engine/io/device.hpp"

#include <cstdlib>
#include <fcntl.h>
#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

namespace lather {
namespace {

class HiddenTyping {
public:
    explicit HiddenTyping(const Descriptor& terminal) : terminal_(terminal.get()) {
        tcgetattr(terminal_, &before_);
        termios hidden = before_;
        hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
        tcsetattr(terminal_, TCSAFLUSH, &hidden);
    }
    HiddenTyping(const HiddenTyping&) = delete;
    HiddenTyping& operator=(const HiddenTyping&) = delete;
    ~HiddenTyping() { tcsetattr(terminal_, TCSAFLUSH, &before_); }

private:
    int terminal_;
    termios before_{};
};

} // namespace

std::string read_secret(const char* variable, std::string_view prompt, const Cancellation& stop) {
    if (const char* const value = std::getenv(variable)) {
        return value;
    }
    const Descriptor terminal(isatty(STDIN_FILENO) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1);
    if (!terminal) {
        throw Error(fmt::format("a password is needed: set {}, or run this at a terminal", variable));
    }
    const HiddenTyping hidden(terminal);
    terminal.write_all(prompt);
    std::string secret;
    char typed = 0;
    while (wait_until_ready(terminal, Direction::Read, stop) && read(terminal.get(), &typed, 1) == 1 && typed != '\n') {
        secret += typed;
    }
    return secret;
}

} // namespace lather
